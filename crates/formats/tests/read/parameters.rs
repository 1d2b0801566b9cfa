//! The parameters that change which rows and cells count, checked against plain loops.

use crate::{check, food, lines, note, read, read_within, rows};
use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::Code;
use fastrand::Rng;
use std::collections::BTreeMap;

const LINES: &str = "layout=lines&transaction_column=order&item_column=item";

#[test]
fn lines_are_filled_down_dropped_and_netted_across_blocks() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        // With the rarest ids, one order spans several blocks.
        let (count, run) = [(40, 3), (40_000, 4), (60_000, 20_000)][seed as usize % 3];
        let (mut text, mut above) = ("order,item,tenths,kind\n".to_owned(), None);
        let mut sums: BTreeMap<String, BTreeMap<String, i32>> = BTreeMap::new();
        for _ in 0..count {
            let id = (random.usize(..run) == 0).then(|| format!("o{}", random.usize(..count / 4)));
            let (item, tenths) =
                (format!("p{}", random.usize(..run * 2)), random.i32(-3..5) * [1, 10][random.usize(..2)]);
            let kind = if random.u8(..5) == 0 { "fee" } else { "sale" };
            text += &format!("{},{item},{},{kind}\n", id.as_deref().unwrap_or(""), f64::from(tenths) / 10.0);
            above = id.or(above);
            if let (Some(id), "sale") = (&above, kind) {
                *sums.entry(id.clone()).or_default().entry(item).or_default() += tenths;
            }
        }
        sums.values_mut().for_each(|sums| sums.retain(|_, sum| *sum > 0));
        sums.retain(|_, sums| !sums.is_empty());
        let query = format!("{LINES}&quantity_column=tenths&fill_down=true&drop=kind=fee");
        let dataset = read(text, &query).unwrap().dataset;
        let found: BTreeMap<_, _> = dataset.ids.as_ref().unwrap().iter().zip(rows(&dataset)).collect();
        let expected = sums.iter().map(|(id, sums)| (&**id, sums.keys().map(String::as_str).collect()));
        assert!(found == expected.collect(), "seed {seed}");
        assert!(dataset.counts.iter().all(|&count| count > 0), "seed {seed}");
    }
}

#[test]
fn rows_repeat_and_cells_split_or_mark() {
    check(&[
        ("id,items,n\nA,a|b,2\nB,c,0\nC,b,1.0\n", "item_column=items&repeat_column=n", "A:a+b / A:a+b / C:b"),
        ("a,b,n\n1,0,2\n1,1,1\n", "layout=onehot&repeat_column=n", "a / a / a+b"),
        ("a,n\nx,1.5\n", "layout=table&repeat_column=n", "UnreadableData"),
        ("a,n\nx,\n", "layout=table&repeat_column=n", "UnreadableData"),
        ("a,n\nx,1\n", "layout=lines&repeat_column=n", "InvalidParameter"),
        ("a,b\n0,1\nok,0\n", "mark=0&mark=ok&header=true", "a / a+b"),
        ("a,b\nx;y,p;q\ny,p\n", "split_column=a&delimiter=,", "a=x+a=y+b=p;q / a=y+b=p"),
        ("id,hue\n1,red\n2,tan\n", "layout=table&keep_column=id", "hue=red+id=1 / hue=tan+id=2"),
        ("a=b,c\nx=1,p\n7.0,q\ny,\nz,r\n", "layout=table&drop=a=b=x=1&drop=a=b=7&drop=c=", "a=b=z+c=r"),
        ("a,b\nx,y\n", "layout=table&drop=d=x", "InvalidParameter"),
        ("a,b\nx,y\n", "layout=table&drop=a", "InvalidParameter"),
    ]);
}

#[test]
fn a_huge_repeat_count_is_refused() {
    for count in ["1000000000", "1e30"] {
        let work = Work::new(Account::new(&Budget::new(64 << 20), 0), 2);
        let refusal =
            read_within(format!("a,n\nx,{count}\n").as_bytes(), "layout=table&repeat_column=n", 99, &work);
        assert_eq!(refusal.err().unwrap().code(), Code::TooLarge);
    }
}

#[test]
fn an_attribute_may_differ_within_one_transaction_in_100() {
    let file = |strays| {
        let orders = lines(2000, |n| format!("{},{},{}", n / 2, food(n), ["North", "South"][n / 2 % 2]));
        format!("order,item,store\n{orders}{}", lines(strays, |n| format!("{n},kale,Airport")))
    };
    let given = format!("{LINES}&attribute_column=store");
    let reading = read(file(10), &given).unwrap();
    assert!(note(&reading, "attribute_conflicts").contains("\"store\": 10."));
    assert!(reading.dataset.attributes[0].values.iter().eq(["North", "South"]));
    let refusal = read(file(11), &given).err().unwrap();
    assert!(refusal.code() == Code::UnreadableData && refusal.to_string().contains("store"));
    assert!(read(file(11), LINES).unwrap().dataset.attributes.is_empty());
}
