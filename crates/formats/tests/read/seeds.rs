//! The binary formats, from the small files that `fuzz/seeds/make.py` writes.

use crate::parts::zipped;
use crate::writers::gzip;
use crate::{check, spelled};

fn seed(name: &str) -> Vec<u8> {
    let bytes = std::fs::read(format!("{}/../../fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    if name.starts_with("zipped") { zipped(&bytes) } else { bytes }
}

#[test]
fn every_format_holds_the_same_orders() {
    let parquet = "none snappy gzip brotli zstd lz4 prefixes lengths nested maps";
    let kinds = [("parquet", parquet), ("arrow", "lz4 maps stream"), ("zipped", "xlsx xlsb ods csv")];
    let names = kinds
        .into_iter()
        .flat_map(|(folder, all)| all.split(' ').map(move |it| format!("{folder}/orders-{it}")));
    for name in names.chain(["xls/orders".to_owned()]) {
        for data in [gzip(&seed(&name)), seed(&name)] {
            assert_eq!(spelled(data, ""), "7:jam+tea / 8:tea / 9:figs+jam", "{name}");
        }
    }
}

#[test]
fn typed_values_are_exact_decimals_and_iso_times() {
    let expected = "a=-0.05+b=10000000000000000000000000000000000000000+c=2010-12-01+d=08:26:00\
                    +e=2010-12-01 08:26:00+f=18446744073709551615+g=00000000-0000-0000-0000-000000000007\
                    +h=0.1+i.j=0.0000001+k=x";
    let kept = "abcdefghk".chars().map(|name| format!("&keep_column={name}")).collect::<String>();
    let query = format!("layout=table&keep_column=i.j{kept}");
    check(&[(seed("parquet/types"), &query, expected), (seed("arrow/types"), &query, expected)]);
}

#[test]
fn a_list_of_objects_may_be_read_as_a_basket() {
    for name in ["parquet/orders-nested", "arrow/orders-stream"] {
        let query = "layout=baskets&transaction_column=id&item_column=line_items.item";
        check(&[
            (seed(name), query, "7:jam+tea / 8:jam+tea / 9:figs+jam"),
            (seed(name), "transaction_column=id&item_column=tags.x", "7:1"),
        ]);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for name in
        ["parquet/orders-zstd", "arrow/orders-lz4", "arrow/orders-stream", "xls/orders", "zipped/orders-ods"]
    {
        let whole = seed(name);
        assert_eq!(spelled(&whole[..whole.len() / 5 * 4 - 1], ""), "UnreadableData", "{name}");
    }
}
