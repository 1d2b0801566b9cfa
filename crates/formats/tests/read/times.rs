//! Times as people write them.

use crate::{note, read};
use basketry_formats::read::{DateOrder, Reading};

/// An order for each of the `cells`. A `|` parts a date from a time of day.
fn orders(cells: &[&str], query: &str) -> Reading {
    let rows = cells.iter().enumerate().map(|(n, cell)| format!("o{n}|tea|{cell}\n"));
    let clock = if cells[0].contains('|') { "&time_column=clock" } else { "" };
    let query =
        format!("delimiter=|&transaction_column=order&item_column=item&time_column=when{clock}&{query}");
    read("order|item|when|clock\n".to_owned() + &String::from_iter(rows), &query).unwrap()
}

fn times(reading: &Reading) -> Vec<String> {
    let times = reading.dataset.times.iter().flat_map(|times| times.iter());
    times
        .map(
            |time| {
                if time.is_dated() {
                    serde_json::to_string(time).unwrap().replace('"', "")
                } else {
                    "-".into()
                }
            },
        )
        .collect()
}

#[test]
fn a_time_is_read_in_any_spelling() {
    let cells = [
        "2011-12-19T20:05:00.250-08:00",
        "2011-12-19 20:05",
        "2011-12-19 20:05:00 +0100",
        "2011-12-19 08:05:00 PM",
        "2011/12/19 20:05:00 UTC",
        "12/19/11 8:05pm",
        "19/12/2011 20h05",
        "19.12.2011, 20.05",
        "20:05 19-12-2011",
        "19-DEC-11 20:05",
        "Monday, December 19th, 2011 at 8:05 p.m.",
        "Mon, 19 Dec 2011 20:05:00 GMT",
        "Mon Dec 19 20:05:00 CET 2011",
        "Mon Dec 19 2011 20:05:00 GMT+0100 (Central European Time)",
        "19 de diciembre de 2011 20:05",
        "19. Dezember 2011 20:05 Uhr",
        "2011年12月19日 下午8:05",
        "20111219T200500Z",
        "20111219200500",
        "1324325100",
        "1324325100999",
        "40896.836805556",
        "2011-12-19|8:05 PM",
        "20:05|19 Dec 2011",
        "20111219|2005",
        "2011-12-19 00:00:00|1899-12-30 20:05:00",
        "40896|0.836805556",
    ];
    for cell in cells {
        assert_eq!(times(&orders(&[cell], "")), ["2011-12-19T20:05:00"], "{cell}");
    }
    assert_eq!(times(&orders(&["2011-12-19 12:05 am"], "")), ["2011-12-19T00:05:00"]);
}

#[test]
fn what_is_no_time_is_undated() {
    let reading = orders(
        &["2011-02-03", "", "soon", "2011-02-30", "2011-02-03 25:00", "9999-12-31", "2011-02", "42"],
        "",
    );
    assert_eq!(times(&reading).join(" "), "2011-02-03T00:00:00 - - - - - - -");
    assert!(note(&reading, "unreadable_times").ends_with(": 7."));
}

#[test]
fn the_whole_column_settles_day_against_month() {
    let late = [&["3/4/2011"; 20_000][..], &["3/14/2011"]].concat();
    let cases: [(&[&str], _, _, _); 5] = [
        (&late, "", Some(DateOrder::Mdy), "2011-03-04"),
        (&["3/4/2011", "14/3/2011"], "", Some(DateOrder::Dmy), "2011-04-03"),
        (&["3.4.2011"], "", Some(DateOrder::Dmy), "2011-04-03"),
        (&["3/4/2011", "14/3/2011"], "date_order=mdy", Some(DateOrder::Mdy), "2011-03-04"),
        (&["4/4/2011"], "", None, "2011-04-04"),
    ];
    for (cells, query, order, first) in cases {
        let reading = orders(cells, query);
        assert_eq!((reading.report.read_as.date_order, &times(&reading)[0][..10]), (order, first));
    }
    for cells in [&["3/4/2011", "2011-05-06"][..], &["3/4/2011", "14/3/2011", "3/14/2011"]] {
        let reading = orders(cells, "");
        assert!(reading.dataset.times.is_none() && note(&reading, "ambiguous_dates").contains("date_order"));
    }
}

#[test]
fn a_row_that_repeats_keeps_its_time() {
    let data = "day,n,items\n2011-01-02,2,tea\n2011-01-03,1,jam\n";
    let reading = read(data, "layout=baskets&time_column=day&repeat_column=n").unwrap();
    assert_eq!(Vec::from_iter(times(&reading).iter().map(|time| &time[8..10])), ["02", "02", "03"]);
}
