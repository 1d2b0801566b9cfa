use crate::*;

fn awkward(query: &str) -> Plan {
    let names = ["<b>&\u{1}", "=1;=2", "=>", "a \"b\", (c)"].map(str::to_owned);
    plan(&views(named_dataset(&names, &[vec![0, 1], vec![0, 1], vec![0], vec![2, 3]])), query).unwrap()
}

#[test]
fn fimi_quotes_the_names_that_would_break_a_line() {
    let text = written(&awkward("kind=rules&min_count=1"), "format=fimi&sort=count", &Work::unlimited(1));
    let expected = r#""<b>&\u0001" => =1;=2 (2, 0.666667)
=1;=2 => "<b>&\u0001" (2, 1.000000)
"=>" => "a \"b\", (c)" (1, 1.000000)
"a \"b\", (c)" => "=>" (1, 1.000000)
"#;
    assert_eq!(text, expected);
}

#[test]
fn csv_has_the_fields_of_json_and_no_formula() {
    for query in ["kind=rules&min_count=1", "min_count=1"] {
        let (plan, work) = (awkward(query), Work::unlimited(1));
        let text = written(&plan, "format=csv&sort=count", &work);
        assert!(text.starts_with('\u{feff}') && !text.contains(";="));
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let header = reader.headers().unwrap().clone();
        let parse = |row: csv::StringRecord| {
            let value =
                |cell: &str| if cell.is_empty() { Value::Null } else { serde_json::from_str(cell).unwrap() };
            Value::Object(header.iter().map(str::to_owned).zip(row.iter().map(value)).collect())
        };
        let rows: Vec<Value> = reader.records().map(|row| parse(row.unwrap())).collect();
        assert_eq!(rows, sorted_rows(&plan, "sort=count", &work));
    }
}

#[test]
fn a_stream_with_no_results_is_only_its_header() {
    let (plan, work) = (awkward("min_count=9"), Work::unlimited(2));
    assert_eq!(written(&plan, "format=csv", &work), "\u{feff}items,count,support\r\n");
    assert_eq!(written(&plan, "format=fimi&sort=count", &work), "");
}

#[test]
fn pmml_lists_each_item_and_side_once() {
    let text =
        written(&awkward("kind=rules&min_count=2"), "format=pmml&sort=confidence", &Work::unlimited(1));
    assert!(text.contains(r#"numberOfItems="2" numberOfItemsets="2" numberOfRules="2""#), "{text}");
    assert!(text.contains("<Item id=\"0\" value=\"&#60;b&#62;&#38;\u{2401}\"/>"), "{text}");
    assert!(
        text.contains("</MiningSchema>\n<Output><OutputField "),
        "scoring engines need an output: {text}"
    );
    let rules: Vec<_> = text.lines().filter(|line| line.starts_with("<AssociationRule ")).collect();
    assert!(
        rules.len() == 2
            && rules[0].contains(r#"support="0.5" confidence="1.0""#)
            && text.ends_with("</PMML>\n"),
        "{text}"
    );
}

#[test]
fn long_names_are_written_whole() {
    let names: Vec<String> = (0..10).map(|at| format!("{at}{}", "x".repeat(at * 19))).collect();
    let (plan, work) = (
        plan(&views(named_dataset(&names, &[(0..10).collect()])), "min_count=1").unwrap(),
        Work::unlimited(1),
    );
    for view in ["format=fimi", "format=ndjson", "format=csv"] {
        let text = written(&plan, view, &work);
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).collect();
        assert!(
            names[2..].iter().all(|name| words.iter().filter(|word| word == &name).count() == 512),
            "{view}"
        );
    }
}

#[test]
fn the_table_shows_control_characters_as_text() {
    let work = Work::unlimited(1);
    let results = awkward("kind=closed&min_count=2").run(&work).unwrap();
    let table = write::table(
        &Arc::new(results),
        &Presentation::new(&Query::itemsets(Kind::Closed), &params("")).unwrap(),
        &work,
    )
    .unwrap();
    assert!(
        table.starts_with(
            "count  support  items\n    3   0.7500  <b>&\\u{1}\n    2   0.5000  <b>&\\u{1}, =1;=2\n"
        ),
        "{table}"
    );
}
