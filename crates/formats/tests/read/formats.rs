//! What is particular to each format.

use crate::writers::{Value, gzip, parquet, xlsx};
use crate::{check, food, lines, note, read, rows};

#[test]
fn json_has_several_shapes() {
    let late_key =
        lines(20_000, |n| if n < 19_999 { r#"{"a": 1, "b": 0}"# } else { r#"{"c": 1}"# }.to_owned());
    check(&[
        (r#"[["a", "b", "a"], [], [null, ""]]"#, "", "a+b /  / "),
        (
            r#"[["NULL", "?", "2.0", 2.0, 1.50, 12345678901234567890123]]"#,
            "",
            "1.50+12345678901234567890123+2+2.0+?+NULL",
        ),
        (r#"[["a,b", " \u00e9\n"]]"#, "", "a,b+é"),
        (r#"[["order", "item"], ["1", "a"]]"#, "", "item+order / 1+a"),
        (r#"[["order", "item"], ["1", "a"]]"#, "layout=lines", "1:a"),
        (r#"{"name": {"x": [1]}, "transactions": [["a"], ["b"]], "n": 2}"#, "", "a / b"),
        (
            r#"[{"id": "T1", "items": ["a"]}, {"items": ["b"], "id": 7}, {"id": "T3"}]"#,
            "",
            "T1:a / 7:b / T3:",
        ),
        (r#"[{"items": ["a"], "tags": [{"x": 1}]}, {"id": "T", "items": []}]"#, "", "1:a / T:"),
        (r#"[{"order": 1, "item": "a", "tags": ["x"]}, {"order": 1, "item": "b"}]"#, "", "1:a+b"),
        (r#"[{"a": true, "b": false}, {"b": true}]"#, "", "a / b"),
        ("[]\n[1, 2]\n[\"a\"]\n", "", " / 1+2 / a"),
        ("{\"id\": 1, \"items\": [\"a\"]}\r\n\r\n{\"id\": 2, \"items\": [\"b\"]}", "", "1:a / 2:b"),
    ]);
    assert!(read(late_key, "").unwrap().dataset.names.iter().eq(["a", "c"]));
}

#[test]
fn arff_is_dense_or_sparse() {
    let table =
        "% a note\n@RELATION r\n@attribute 'the sky' {sun, 'rain, heavy'}\n@attribute n numeric\n@data\n";
    let marks = "@relation r\n@attribute a {0,1}\n@attribute b {1,0}\n@attribute c{0,1}\n@data\n";
    check(&[
        (
            format!("{table}sun,1 % fine\n% no row\n'rain, heavy', ?\n"),
            "",
            "n=1+the sky=sun / the sky=rain, heavy",
        ),
        (
            format!("{table}{{1 5}}\n{{0 'rain, heavy'}}\n"),
            "layout=table",
            "n=5+the sky=sun / n=0+the sky=rain, heavy",
        ),
        (format!("{marks}1,0,1\n"), "", "a+c"),
        (format!("{marks}1,0,1,{{2}}%it's two\n{{1 1}}, {{0}}\n{{0 1}} {{1}}\n"), "", "a+c / a+c / a+b"),
        (
            "@relation r\n@attribute d date 'dd/MM/yyyy HH:mm' % {x}\n@attribute p {5%,10%}\n@data\n'01/12/2010 08:26',10% % x\n".to_owned(),
            "keep_column=d",
            "d=2010-12-01 08:26:00+p=10%",
        ),
        (format!("{marks}{{0 1, 1 0}}\n{{}}\n{{1 0}}\n"), "", "a / b / "),
    ]);
}

#[test]
fn spmf_names_its_items() {
    check(&[
        (
            "@CONVERTED_FROM_TEXT\n@ITEM=1=tea, green\n@ITEM=2=a=b\n1 2\n# note\n3 1\n",
            "",
            "a=b+tea, green / 3+tea, green",
        ),
        ("1 -1 2 3 -1 -2\n2 -1 -2\n", "", "1+2+3 / 2"),
        ("1 2:9:4 5\n2:3:3\n", "", "1+2 / 2"),
        ("1 2:9:4 5:40\n2:3:3:41\n", "", "1+2 / 2"),
        ("1 2:9:4 5\n2:3:3\n", "layout=lines&item_column=utility", "1:4+5 / 2:3"),
        ("1 2|40\n2|41\n", "", "1+2 / 2"),
        ("<0> 1 -1 <1> 2 -1 -2\n<0> 2 -1 -2\n", "", "1+2 / 2"),
        ("1[4] 2[5] -1 -2 SUtility:9\n2[3] -1 -2 SUtility:3\n", "", "1+2 / 2"),
        ("1 2\n% week two\n2\n", "", "1+2 / 2"),
    ]);
}

#[test]
fn a_workbook_has_sheets_and_typed_cells() {
    let row = |cells: &[&str]| cells.iter().map(|cell| Value::Text((*cell).to_owned())).collect::<Vec<_>>();
    let mut sales = vec![row(&["", "Sales, March"]), vec![], row(&["", "Invoice", "Item"])];
    sales.extend((0..6).map(|n| vec![Value::Null, Value::Number(n / 3), Value::Number(70 + n)]));
    sales.push(row(&["", "1", "70"]));
    let workbook = xlsx(&[("About", &[row(&["Read me"])]), ("Sales", &sales)]);
    let sold = "0:70+71+72 / 1:70+73+74+75";
    check(&[
        (&workbook, "", sold),
        (&gzip(&workbook), "sheet=2", sold),
        (&workbook, "sheet=about", "Read me"),
        (&workbook, "sheet=Costs", "InvalidParameter"),
    ]);
    assert!(note(&read(&workbook, "").unwrap(), "other_sheets").contains("About"));
}

/// `read` compares three threads, which share the one row group, with one thread.
#[test]
fn a_large_row_group_is_read_in_slices() {
    let item = |line: usize| if line % 11 == 5 { Value::Null } else { Value::Text(food(line).into()) };
    let lines = Vec::from_iter((0..70_001).map(|line| vec![Value::Number(line as i64 / 7), item(line)]));
    let query = "layout=lines&transaction_column=order&item_column=item";
    let [sliced, grouped] = [usize::MAX, 5000]
        .map(|size| read(parquet(&["order", "item"], &lines, size), query).unwrap().dataset);
    assert_eq!(sliced.rows.len(), 10_001);
    assert!(rows(&sliced) == rows(&grouped));
}

#[test]
fn parquet_has_lists_and_nulls() {
    let list = |items: &[&str]| Value::List(items.iter().map(|item| (*item).to_owned()).collect());
    let rows = [
        vec![Value::Number(7), list(&["a", "NULL"])],
        vec![Value::Null, list(&["b"])],
        vec![Value::Number(9), list(&[])],
    ];
    check(&[(parquet(&["id", "items"], &rows, 2), "", "7:NULL+a / 2:b / 9:")]);
}
