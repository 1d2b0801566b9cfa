//! Text of many chunks gives the same dataset, notes and errors on any number of threads.

use crate::{read_within, rows};
use basketry_base::budget::Work;
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// Names that look like the punctuation of the formats.
const NAMES: [&str; 16] = [
    "tea",
    "a]b",
    "}{",
    "[[x",
    "x, y",
    "12\" pizza",
    "\"],[\"",
    "back\\",
    "\\\\\"}",
    "two\nlines",
    "}\n{",
    "crème",
    "a/b",
    "🍵 pot",
    "a name of more than thirty-two bytes, by some way",
    "7.25",
];

type Basket = BTreeSet<&'static str>;

fn baskets(random: &mut Rng) -> Vec<Basket> {
    let basket = |_| (0..random.usize(1..6)).map(|_| NAMES[random.usize(..NAMES.len())]).collect();
    (0..2500).map(basket).collect()
}

/// Everything that a user can see of a reading, which must not depend on the threads.
fn outcome(data: &[u8], query: &str) -> Result<(Vec<Vec<String>>, String), String> {
    let on = |threads| {
        let reading =
            read_within(data, query, u64::MAX, &Work::unlimited(threads)).map_err(|it| it.to_string())?;
        let dataset = &reading.dataset;
        let names =
            rows(dataset).into_iter().map(|row| row.into_iter().map(str::to_owned).collect()).collect();
        let ids = Vec::from_iter((0..dataset.rows.len()).map(|position| dataset.id(position)));
        let report = json!([reading.report.read_as, reading.report.notes, ids, dataset.values.as_deref()]);
        Ok((names, report.to_string()))
    };
    let alone = on(1);
    assert!(on(5) == alone, "{:?} and {:?}", on(5).err(), alone.err());
    alone
}

/// A record as some program might write it. Spaces make chunks of few records, and move the cuts about.
fn spelled(record: &Value, style: u64, random: &mut Rng) -> String {
    let text = if style.is_multiple_of(2) { record.to_string() } else { format!("{record:#}") };
    let text =
        if random.bool() { text.replace('è', "\\u00e8").replace('🍵', "\\ud83c\\udf75") } else { text };
    let most = if random.u16(..2000) == 0 { 300_000 } else { 300 };
    format!("{}{}{}", &text[..1], " ".repeat(random.usize(..most)), &text[1..])
}

/// The same baskets in every arrangement of JSON, each with the parameters that it needs.
fn documents(baskets: &[Basket], style: u64, random: &mut Rng) -> Vec<(String, &'static str)> {
    let numbered = || baskets.iter().zip(1..);
    let lines = |(basket, id): (&Basket, u32)| {
        Vec::from_iter(basket.iter().map(|item| json!({"order_id": id, "item": item, "note": null})))
    };
    let nested =
        |basket: &Basket| json!({"items": Vec::from_iter(basket.iter().map(|it| json!({"name": it})))});
    let kinds: [(Vec<Value>, _); 4] = [
        (baskets.iter().map(|basket| json!(basket)).collect(), "layout=baskets"),
        (numbered().map(|(basket, id)| json!({"id": id, "items": basket})).collect(), ""),
        (numbered().flat_map(lines).collect(), ""),
        (baskets.iter().map(nested).collect(), ""),
    ];
    let mut documents = Vec::new();
    for (kind, (records, query)) in kinds.into_iter().enumerate() {
        let records = Vec::from_iter(records.iter().map(|record| spelled(record, style, random)));
        let page = |records: &[String]| format!("{{\"orders\": [{}]}}\n", records.join(","));
        let (large, small) = records.split_at(records.len() / 2);
        let pages = page(large) + &String::from_iter(small.chunks(7).map(page));
        documents.extend([format!("[{}]", records.join(",")), pages].map(|text| (text, query)));
        documents.push((records.join(["\n", "\r\n", ""][style as usize % 3]), query));
        if kind == 0 {
            let keyed =
                Vec::from_iter(records.iter().zip(1..).map(|(list, id)| format!("\"T{id}\": {list}")));
            documents.push((format!("{{{}}}", keyed.join(",\n")), ""));
        }
    }
    documents
}

#[test]
fn json_of_any_arrangement_gives_its_baskets() {
    for seed in 0..4 {
        let random = &mut Rng::with_seed(seed);
        let baskets = baskets(random);
        let expected = outcome(json!(baskets).to_string().as_bytes(), "layout=baskets").unwrap().0;
        assert!(expected.iter().map(Vec::len).eq(baskets.iter().map(Basket::len)));
        for (index, (text, query)) in documents(&baskets, seed, random).iter().enumerate() {
            assert!(outcome(text.as_bytes(), query).unwrap().0 == expected, "seed {seed}, document {index}");
        }
    }
}

#[test]
fn damaged_json_is_refused_alike() {
    for seed in 0..4 {
        let random = &mut Rng::with_seed(seed);
        for (text, query) in documents(&baskets(random), seed, random) {
            let mut data = text.into_bytes();
            for _ in 0..3 {
                let at = random.usize(data.len() / 4..data.len());
                data[at] = random.choice(*b"\"\\[]{},:x\xff").unwrap();
            }
            let is_json =
                serde_json::Deserializer::from_slice(&data).into_iter::<Value>().all(|it| it.is_ok());
            assert!(outcome(&data, query).is_err() || is_json, "seed {seed}");
        }
    }
}

#[test]
fn a_flat_record_is_read_as_any_other() {
    let sound = [
        "0",
        "-0",
        "7.0",
        "7.50",
        "1e2",
        "-1.5E-2",
        "true",
        "null",
        "[]",
        "[1, null, \"a\"]",
        r#""\u00e8\/\t!""#,
    ];
    let flawed =
        ["01", "-", "1.", ".5", "1e", "+1", "tru", "nullx", "[1,]", r#""\x""#, r#""\u12""#, "\"\t\"", "1,"];
    for value in sound.into_iter().chain(flawed) {
        // An object within it keeps a record off the quick way.
        let read = |last: &str| {
            let text = format!(
                "{{\"id\": 1, \"items\": [\"tea\"], \"x\": 0}}\n{{\"id\": 2, \"items\": {value}, \"x\": {last}}}"
            );
            outcome(text.as_bytes(), "layout=baskets&item_column=items&ignore_column=x").map(|(rows, _)| rows)
        };
        assert_eq!(read("0"), read("{}"), "{value}");
        assert_eq!(read("0").is_ok(), sound.contains(&value), "{value}");
    }
}

#[test]
fn the_first_flaw_is_named_by_its_line_or_its_row() {
    let long = "x".repeat(9000);
    let text = |head: &str, sound: &str, flawed: &str| {
        let line = |number| if number >= 50_000 && number % 1000 == 0 { flawed } else { sound };
        head.to_owned() + &String::from_iter((1..90_000).map(line))
    };
    let arff = "@relation r\n@attribute a {x,y}\n@attribute b {x,y}\n@data\n";
    for (text, place) in [
        (text("", "[\"tea\"]\n", "[\"tea\",]\n"), "Line 50000 is not valid JSON"),
        (text("[\n", "[\"tea\"],\n", "[[\"tea\"]],\n") + "[]]", "Line 50001 starts a record"),
        (text("", "[\"tea\"]\n", &format!("[\"{long}\"]\n")), "Row 50000 "),
        (text(arff, "x,y\n", "x\n"), "Line 50004 has fewer"),
        (text(arff, "x,y, {2}\n", &format!("x,{long}\n")), "Row 99999 "),
        (text("@ITEM=1=tea\n", "1 22 333\n", "1 b\n"), "Line 50001 has an item"),
        (text("order,item\n", "1,tea\n", "1,tea,jam\n"), "Line 50001 has 3 cells"),
    ] {
        let error = outcome(text.as_bytes(), "").unwrap_err();
        assert!(error.contains(place), "{error}");
    }
}

#[test]
fn arff_and_spmf_give_their_baskets() {
    for seed in 0..3 {
        let random = &mut Rng::with_seed(seed);
        let basket = |_| BTreeSet::from_iter((0..random.usize(1..6)).map(|_| random.usize(10..60)));
        let baskets = Vec::from_iter((0..6000).map(basket));
        let expected =
            Vec::from_iter(baskets.iter().map(|it| Vec::from_iter(it.iter().map(|id| format!("i{id}")))));
        let mut arff = String::from_iter((10..60).map(|id| format!("@attribute i{id} {{0,1}}\n")));
        arff = format!("@relation r\n{arff}@data\n");
        let mut spmf = "@CONVERTED_FROM_TEXT\n".to_owned();
        for basket in &baskets {
            let joined =
                |each: &dyn Fn(&usize) -> String, by| Vec::from_iter(basket.iter().map(each)).join(by);
            let marks = Vec::from_iter((10..60).map(|id| if basket.contains(&id) { "1" } else { "0" }));
            let (ids, comment) = (joined(&usize::to_string, " "), "-".repeat(random.usize(..200)));
            arff += &match random.u8(..3) {
                0 => format!("{{{}}} % {comment}\n", joined(&|id| format!("{} 1", id - 10), ", ")),
                1 => marks.join(" , ") + "\n",
                _ => format!("'{}'\n", marks.join("','")),
            };
            let end = random.choice([String::new(), " -1 -2".to_owned(), format!(":9:{ids}")]).unwrap();
            spmf += &format!("{ids}{end}\n# {comment}\n");
        }
        spmf.extend((10..60).map(|id| format!("@ITEM={id}=i{id}\n")));
        for (text, query) in [(&arff, ""), (&spmf, ""), (&spmf, "layout=lines")] {
            assert!(
                outcome(text.as_bytes(), query).unwrap().0 == expected,
                "seed {seed}: {text:.20} {query}"
            );
        }
    }
}

#[test]
fn ids_that_are_numbers_stay_apart_from_their_other_spellings() {
    const OTHERS: [&str; 12] =
        ["0", "00", "07", "007", "7a", "-7", "7:", "/7", "1048575", "9999999", "12345678", "123456789"];
    let mut random = Rng::with_seed(11);
    let mut basket = |at: usize| -> BTreeSet<String> {
        // The second half has too few numbers to be looked up as numbers.
        let others = if at < 20_000 { 3 } else { 50 };
        let (len, digits) = (random.usize(1..30), random.u32(1..=6));
        let name = |_| match random.usize(..100) < others {
            true => OTHERS[random.usize(..OTHERS.len())].to_owned(),
            false => random.u32(..10u32.pow(digits)).to_string(),
        };
        (0..len).map(name).collect()
    };
    let baskets = Vec::from_iter((0..25_000).map(|at| Vec::from_iter(basket(at))));
    let line = |(at, basket): (usize, &Vec<String>)| match at % 50 {
        0 => format!("{} {} \n", basket.join(" "), basket[0]),
        _ => basket.join(" ") + "\n",
    };
    let text: String = baskets.iter().enumerate().map(line).collect();
    assert!(outcome(text.as_bytes(), "layout=baskets&delimiter=space&header=false").unwrap().0 == baskets);
}
