//! Bad input is refused with its cause, and large input within the limits is not.

use crate::writers::{Value, gzip, parquet, xlsx};
use crate::{food, lines, read, read_within};
use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::Code::{
    self, AmbiguousData, Canceled, EmptyDataset, InvalidParameter, TooLarge, UnreadableData,
};

#[track_caller]
pub fn refused(data: impl AsRef<[u8]>, query: &str, code: Code, cause: &str) {
    let error = read(data, query).err().expect("it was read");
    assert!(error.code() == code && error.to_string().contains(cause), "{:?}: {error}", error.code());
}

#[test]
fn flaws_name_their_line() {
    let many = lines(30_000, |n| format!("{n},{}", food(n)));
    refused("order,item\n1,tea\n2,\"jam\n3,tea\n", "", UnreadableData, "Line 3 opens a quote");
    refused("a,b\r\n\"c,d\r\ne,\"f g\"\r\n", "", UnreadableData, "Line 2 opens a quote");
    refused(
        format!("order,item\n{many}1,\"a\nb\"\n2,tea,jam\n"),
        "",
        UnreadableData,
        "Line 30004 has 3 cells",
    );
    refused([many.as_bytes(), b"1,cr\xe8me\n"].concat(), "", UnreadableData, "Line 30001 has bytes");
    refused(b"tea\n\x81 \n", "encoding=shift_jis", UnreadableData, "Line 2 has bytes");
    refused(
        "a,b\n1,0\n1,1\n0,maybe\n",
        "layout=onehot",
        UnreadableData,
        "Line 4 has \"maybe\" in the column \"b\"",
    );
    refused("[[\"a\"],\n[\"b\"\n\"c\"]]", "", UnreadableData, "Line 3 is not valid JSON");
    refused(
        "[[\"a\"],\n[[\"b\"]]]",
        "",
        UnreadableData,
        "Line 2 starts a record with an item that is itself",
    );
    refused("@relation r\n@attribute a {x,y}\n@data\nx\nx,y\n", "", UnreadableData, "Line 5 has more values");
    refused(
        "@relation r\n@attribute a {0,1}\n@data\n{1 1}\n",
        "",
        UnreadableData,
        "Line 4 is not a sparse row",
    );
}

#[test]
fn damaged_and_foreign_files_are_named() {
    let table = [vec![Value::Text("tea".into())]];
    for whole in [
        gzip(b"tea,jam\n"),
        xlsx(&[("Sheet", &table)]),
        parquet(&["item"], &table, 1),
        b"[[\"a\"], [\"b\"]]".into(),
    ] {
        refused(&whole[..whole.len() - 5], "", UnreadableData, "");
    }
    refused(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "", UnreadableData, "xls");
    for (start, name) in [
        (&b"BZh91AY&SY"[..], "bzip2"),
        (b"\xFD7zXZ\0", "xz"),
        (b"7z\xBC\xAF\x27\x1C", "7z"),
        (b"%PDF-1.7", "PDF"),
        (b"SQLite format 3\0", "SQLite"),
        (&gzip(&[&[0; 257][..], b"ustar\0"].concat()), "tar"),
        (b"\x01\0\0\0\x02\0", "binary"),
    ] {
        let error = read(start, "").err().unwrap();
        assert!(error.detail().contains(name) && !error.to_string().contains("utf-16"), "{error}");
    }
    refused(b"\0t\0e\0a", "", UnreadableData, "utf-16be");
    refused(b"\xB2\xE8,\xBE\xC6\n", "", UnreadableData, "gbk");
    refused("@relation r\n@attribute a relational\n", "", UnreadableData, "relational");
    refused(
        "@relation r\n@attribute a {x,y}\n@data\nx,{0.5}\n",
        "",
        UnreadableData,
        "Line 4 gives its row a weight",
    );
    refused(b"t\0e\0a\0", "", UnreadableData, "utf-16le");
    refused("<!DOCTYPE html>\n<html>", "", UnreadableData, "HTML");
    refused("// carts\n[[\"a\"]]", "", UnreadableData, "Line 1 is not valid JSON");
    refused("[[\"a\"]] [[\"b\"]]", "", UnreadableData, "more follows");
    refused("[".repeat(1 << 20), "", UnreadableData, "not valid JSON");
    refused(
        lines(99, |n| format!("{},{}", food(n), food(n + 1))).replace('\n', ""),
        "",
        AmbiguousData,
        "--data-binary",
    );
}

#[test]
fn data_with_no_transactions_is_empty() {
    for data in ["", " \n\n", ",,\n", "[]", "{\"transactions\": []}", "order_id,item\n"] {
        refused(data, "", EmptyDataset, "");
    }
    refused("order,item,qty\n1,tea,-1\n", "", EmptyDataset, "quantity of 0 or less: 1");
}

#[test]
fn parameters_must_fit_the_data() {
    for (query, cause) in [
        ("item_column=iten", "Did you mean \"item\""),
        ("item_column=item&ignore_column=item", "another role"),
        ("layout=onehot&quantity_column=qty", "`quantity_column` applies only"),
        ("bins=qty:3,2", "rising"),
        ("layout=table&bins=item:1", "holds no numbers"),
        ("delimiter=ab", "`delimiter`"),
        ("encoding=klingon", "`encoding`"),
        ("sheet=1", "`sheet` does not apply"),
    ] {
        refused("order,item,qty\n1,tea,1\n", query, InvalidParameter, cause);
    }
}

#[test]
fn limits_are_enforced() {
    assert!(read(format!("a,{}\na\n", "x".repeat(8192)), "").is_ok());
    refused(
        format!("a,{}\na\n", "x".repeat(8193)),
        "",
        UnreadableData,
        "Line 1 has a value of more than 8192",
    );
    refused("0,".repeat(100_001) + "1\n", "layout=onehot", UnreadableData, "100000 columns");
    refused(
        format!("a\n{}", "b".repeat(65 << 20)),
        "",
        UnreadableData,
        "Line 2 starts a row of more than 64 MiB",
    );
    let long_basket: String = (0..150_000).map(|n| format!("{n} ")).collect();
    assert_eq!(read(long_basket, "layout=baskets").unwrap().dataset.names.len(), 150_000);
}

#[test]
fn the_upload_limit_counts_unpacked_bytes() {
    let table = vec![vec![Value::Text("a rather long name for a tea".into())]; 20_000];
    for packed in
        [gzip(&b"1 2 3\n".repeat(100_000)), xlsx(&[("Sheet", &table)]), parquet(&["item"], &table, 20_000)]
    {
        assert!(packed.len() < 300_000);
        assert_eq!(read_within(&packed, "", 300_000, &Work::unlimited(2)).err().unwrap().code(), TooLarge);
    }
}

#[test]
fn reading_stays_within_its_budget_and_can_be_stopped() {
    let data = lines(400_000, |n| format!("{} {} {} 7 8", n % 100 + 10, n % 7 + 200, n % 13 + 300));
    let within = |limit| {
        let budget = Budget::new(limit);
        (read_within(data.as_bytes(), "", u64::MAX, &Work::new(Account::new(&budget, 0), 2)), budget)
    };
    let stored = 4 * 2_000_000 + 4 * 400_000;
    let (reading, budget) = within(3 * stored);
    assert!((stored..stored + 4096).contains(&budget.used()));
    assert_eq!(reading.unwrap().dataset.bytes(), budget.used());
    let (reading, budget) = within(stored / 2);
    assert_eq!((reading.err().unwrap().code(), budget.used()), (TooLarge, 0));

    let work = Work::unlimited(2);
    work.cancel();
    assert_eq!(read_within(data.as_bytes(), "", u64::MAX, &work).err().unwrap().code(), Canceled);
}
