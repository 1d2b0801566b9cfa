//! Money as people write it.

use crate::{note, read};
use basketry_engine::dataset::Money;

/// An order for each of the `cells`, read as the values between spaces, or else as the error's code.
fn values(cells: &[&str], delimiter: char, query: &str) -> String {
    let rows = cells.iter().enumerate().map(|(n, cell)| format!("o{n}{delimiter}tea{delimiter}\"{cell}\"\n"));
    let data = format!("order{delimiter}item{delimiter}money\n") + &String::from_iter(rows);
    match read(data, &format!("transaction_column=order&item_column=item&value_column=money&{query}")) {
        Ok(reading) => {
            Vec::from_iter(reading.dataset.values.unwrap().iter().map(|&it| Money(it).to_string())).join(" ")
        }
        Err(error) => format!("{:?}", error.code()),
    }
}

#[test]
fn amounts_are_read_in_any_spelling() {
    let cases: [(&[&str], &str); 10] = [
        (
            &["£1,234.50", "US$ 3", "3.5 EUR", "R$4", "Rs.100", "12 zł", "980円", ".5"],
            "1234.5 3 3.5 4 100 12 980 0.5",
        ),
        (
            &["1.234,50 €", "1\u{a0}234,5", "1'234.50", "12,34,567.00", "12,-"],
            "1234.5 1234.5 1234.5 1234567 12",
        ),
        (&["-£3", "£-3", "(3.00)", "$(3)", "3,00-", "−3", "+3"], "-3 -3 -3 -3 -3 -3 3"),
        (
            &["0.00005", "-0.00005", "0.000049999999999999999999", "2.5499999999999998"],
            "0.0001 -0.0001 0 2.55",
        ),
        (&["１２．５０", "￥１，２００．５", "－３円"], "12.5 1200.5 -3"),
        (&["1e3", "1.5E-2", "1e-400"], "1000 0.015 0"),
        (&["free", "", "5k", "10%", "1,23,4", "1.2.3", "3 for 2", "2011-03-04"], "0 0 0 0 0 0 0 0"),
        (&["922337203685477.5807"], "922337203685477.5807"),
        (&["900000000000000", "-900000000000000"], "UnreadableData"),
        (&["1e30"], "UnreadableData"),
    ];
    for (cells, expected) in cases {
        assert_eq!(values(cells, ',', ""), expected);
    }
    assert_eq!(values(&["-999", "2"], ',', "missing=-999"), "0 2");
}

#[test]
fn the_column_settles_the_decimal_mark() {
    assert_eq!(values(&["1.234", "1,234", "2.5"], ';', ""), "1.234 1234 2.5");
    assert_eq!(values(&["1.234", "1,234", "2,5"], ',', ""), "1234 1.234 2.5");
    assert_eq!(values(&["1.234", "1.234.567"], ',', ""), "1234 1234567");
    assert_eq!(values(&["1.234", "7"], ';', ""), "AmbiguousData");
    assert_eq!(values(&["1.234", "2.5", "2,5"], ',', ""), "AmbiguousData");
    assert_eq!(values(&["1.234", "7"], ';', "decimal_mark=comma"), "1234 7");
    let late = [&["1.234"; 20_000][..], &["0,5"]].concat();
    assert!(values(&late, ',', "").starts_with("1234 1234 "));
    let reading =
        read("order,item,money\nA,tea,1.234\n", "transaction_column=order&value_column=money").unwrap();
    assert!(note(&reading, "doubtful_values").contains("decimal_mark"));
}

#[test]
fn utilities_are_values() {
    let cases: [(&str, &str, &[i64]); 5] = [
        ("1 2 1:12:4 5 3\n2:3:3\n", "", &[7, 5, 3]),
        ("1 2:9:4 5\n2:3:3\n", "layout=lines", &[4, 5, 3]),
        ("@ITEM=1=tea\n1  2:-1:4 -5:40\n3\n", "", &[4, -5, 0]),
        ("1 2:9:4 5\n2:3:3\n", "missing=1", &[5, 3]),
        ("1[4] -1 1[5] -1 -2 SUtility:9\n2[3] -1 -2 SUtility:3\n", "", &[9, 3]),
    ];
    for (data, query, expected) in cases {
        let values = read(data, query).unwrap().dataset.values.unwrap();
        assert_eq!(Vec::from_iter(values.iter().map(|value| value / Money::ONE)), expected, "{data}");
    }
}
