use crate::*;
use fastrand::Rng;

#[test]
fn every_order_is_total_and_puts_undefined_values_last() {
    // Item 7 is in every row, which makes some measures undefined, and the twins make some infinite.
    let mut transactions = brute::transactions(&mut Rng::with_seed(3), 6);
    transactions.iter_mut().for_each(|row| row.extend([7].into_iter().chain(row.contains(&0).then_some(6))));
    let plan = plan(&dataset(&transactions), "kind=rules&min_count=1&max_length=4").unwrap();
    let keys = basketry_engine::query::SortKey::NAMES
        .into_iter()
        .filter(|key| !key.ends_with("value") || *key == "p_value");
    for (key, order) in keys.flat_map(|key| [(key, "asc"), (key, "desc")]) {
        let rows = sorted_rows(&plan, &format!("sort={key}&order={order}&measures=all"), &Work::unlimited(2));
        let place = |row: &Value| {
            let (left, right) = (items(&row["antecedent"]), items(&row["consequent"]));
            let length = left.len() + right.len();
            let counts = ["count", "antecedent_count", "consequent_count"]
                .map(|field| row[field].as_u64().unwrap() as u32);
            let [count, antecedent, consequent] = counts;
            let rule = basketry_mining::rules::Contingency {
                transactions: transactions.len() as u32,
                count,
                antecedent,
                consequent,
            };
            let measure =
                basketry_mining::rules::measures::Measure::named(key).map(|measure| measure.of(rule));
            let value = measure.or(row[key].as_f64()).unwrap_or(length as f64)
                * if order == "asc" { 1.0 } else { -1.0 };
            (value.is_nan(), if value.is_nan() { 0.0 } else { value }, !count, length, left, right)
        };
        assert!(
            rows.len() > 100 && rows.windows(2).all(|pair| place(&pair[0]) < place(&pair[1])),
            "{key} {order}"
        );
    }
}

#[test]
fn a_page_at_any_depth_is_that_part_of_the_whole() {
    let mut random = Rng::with_seed(1);
    let transactions: Vec<Vec<u32>> =
        (0..200).map(|_| (0..17).filter(|_| random.u8(..10) < 7).collect()).collect();
    let data = dataset(&transactions);
    for (query, view) in [
        ("min_count=1", "sort=count"),
        ("min_count=1", "sort=length&order=asc"),
        ("kind=rules&min_count=40", "sort=lift"),
    ] {
        let (plan, work) = (plan(&data, query).unwrap(), Work::unlimited(2));
        let (whole, results) =
            (written(&plan, &format!("format=ndjson&{view}"), &Work::unlimited(1)), plan.run(&work).unwrap());
        let whole: Vec<&str> = whole.lines().collect();
        assert!(whole.len() > 40_000 && whole.len() == results.total(), "{}", whole.len());
        for offset in [0, 399, 33_000, whole.len() / 2, whole.len() - 30, whole.len()] {
            let page = page(&results, &format!("{view}&offset={offset}&limit=50"), &work);
            let expected: Vec<Value> =
                whole[offset..].iter().take(50).map(|line| serde_json::from_str(line).unwrap()).collect();
            assert!(page["data"].as_array() == Some(&expected), "{query} {view} at {offset}");
            assert_eq!(page["next"].is_null(), offset + 50 >= whole.len());
        }
    }
}
