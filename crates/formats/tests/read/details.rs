//! The guessing of time, money, codes and levels.

use crate::{FOODS, read};
use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::date;

/// An export with the order, the product, the quantity and more `columns`, each like `header:content`.
fn export(columns: &str) -> String {
    let columns = Vec::from_iter(columns.split(',').map(|column| column.split_once(':').unwrap()));
    let mut text =
        columns.iter().fold("order_id,product,qty".to_owned(), |all, (name, _)| all + "," + name) + "\n";
    let (mut rng, mut line) = (Rng::with_seed(1), 0);
    let price = |product: usize| 1.25 + product as f64 * 0.7;
    for order in 0..150 {
        let (day, hour) = (date(2025, 3, 1) + (order / 10).days(), 8 + order % 10);
        let (shipped, born) = (day + rng.i64(1..9).days(), date(1960, 1, 1) + rng.i64(0..9999).days());
        let count = rng.usize(1..5);
        let products = rng.choose_multiple(0..21, count);
        let lines =
            Vec::from_iter(products.into_iter().map(|product| (product, rng.choice([1, 1, 2, 3]).unwrap())));
        let sum: f64 = lines.iter().map(|&(product, quantity)| price(product) * f64::from(quantity)).sum();
        for (product, quantity) in lines {
            let (total, food) = (price(product) * f64::from(quantity), FOODS[product % 7]);
            let kind = if product == 0 && order > 75 { "new" } else { ["red", "dry", "raw"][product / 7] };
            line += 1;
            text += &format!("{},{kind} {food},{quantity}", 1000 + order);
            for (_, content) in &columns {
                let cell = match *content {
                    "day" => day.to_string(),
                    "clock" => format!("{hour}:15"),
                    "unix" => (1_740_000_000 + order * 999).to_string(),
                    "shipped" => shipped.to_string(),
                    "born" => born.to_string(),
                    "price" => format!("{:.2}", price(product)),
                    "pounds" => format!("£{:.2}", price(product)),
                    "total" => format!("{total:.2}"),
                    "fifth" => format!("{:.2}", total / 5.0),
                    "sum" => format!("{sum:.2}"),
                    "zero" => "0.00".to_owned(),
                    "currency" => ["EUR", "SEK"][order as usize % 2].to_owned(),
                    "code" => format!("K-{}", 100 + product),
                    "parent" => format!("K-{}", product % 7),
                    "line" => line.to_string(),
                    "group" => ["fresh", "dried"][product % 2].to_owned(),
                    other => panic!("no content is called {other}"),
                };
                text += &format!(",{cell}");
            }
            text.push('\n');
        }
    }
    text
}

/// Checks `(columns, query, expected)`, where `expected` has the guesses like `time=a+b price=c`.
fn check(cases: &[(&str, &str, &str)]) {
    let failure = |&(columns, query, expected): &(&str, &str, &str)| {
        let it =
            read(export(columns), &format!("transaction_column=order_id&{query}")).unwrap().report.read_as;
        let roles = [
            ("time", &it.time_column[..]),
            ("value", it.value_column.as_slice()),
            ("price", it.price_column.as_slice()),
            ("code", it.code_column.as_slice()),
            ("level", &it.level_column),
        ];
        let found = roles.iter().filter(|(_, names)| !names.is_empty());
        let found =
            Vec::from_iter(found.map(|(role, names)| format!("{role}={}", names.join("+")))).join(" ");
        (found != expected).then(|| format!("{columns} with {query:?} gives {found:?}, not {expected:?}"))
    };
    let failures = Vec::from_iter(cases.iter().filter_map(failure));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_time_is_when_the_order_was_placed() {
    check(&[
        ("ship_date:shipped,birth_date:born,date:day", "", "time=date"),
        ("Lieferdatum:shipped,Geburtsdatum:born", "", ""),
        ("paid_date:shipped,created_at:day", "", "time=created_at"),
        ("date:day,time:clock", "", "time=date+time"),
        ("xa:shipped,xb:day,xc:born", "", "time=xb"),
        ("xa:shipped,xc:born", "", ""),
        ("timestamp:unix", "", "time=timestamp"),
        ("reference:unix", "", ""),
        ("date:day", "ignore_column=date", ""),
        ("date:day", "attribute_column=date", ""),
    ]);
    for query in ["", "time_column=date"] {
        let read_as = read(export("date:day"), query).unwrap().report.read_as;
        assert_eq!([read_as.time_column, read_as.attribute_column], [["date"]; 2]);
    }
}

#[test]
fn the_numbers_tell_a_price_from_a_total() {
    check(&[
        ("price:price", "", "price=price"),
        ("price:total", "", "value=price"),
        ("amount:price", "", "price=amount"),
        ("unit_price:price,line_total:total,total:sum", "", "value=line_total"),
        ("xa:price,xb:total", "", "value=xb"),
        ("xa:pounds", "", "price=xa"),
        ("gross_sales:total,net_sales:fifth", "", "value=net_sales"),
        ("price:price,total:total", "ignore_column=total", "price=price"),
    ]);
}

#[test]
fn other_numbers_are_not_taken_for_money() {
    check(&[
        ("total:sum", "", ""),
        ("price:sum", "", ""),
        ("price:zero", "", ""),
        ("xa:price", "", ""),
        ("tax_amount:fifth,discount_value:fifth,shipping_price:price", "", ""),
        ("unit_cost:price,total_cost:total", "", ""),
        ("weight:price,total_weight:total", "", ""),
        ("amount:total,value:fifth", "", ""),
        ("price:price,currency:currency", "", ""),
    ]);
}

#[test]
fn codes_and_levels_go_with_the_product() {
    check(&[
        ("sku:code,category:group", "", "code=sku level=category"),
        ("StockCode:code", "", "code=StockCode"),
        ("xa:group", "", "level=xa"),
        ("product_id:parent", "", "level=product_id"),
        ("item_id:line", "", ""),
        ("sku:code,category:group", "ignore_column=sku&ignore_column=category", ""),
    ]);
}
