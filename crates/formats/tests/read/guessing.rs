//! Files of many kinds, sent with few parameters or none.

use crate::{check, food, lines, note, read};
use basketry_formats::read::Role;

const AMBIGUOUS: &str = "AmbiguousData";

#[test]
fn tiny_files_are_baskets() {
    check(&[
        ("p,q\np\n", "", "p+q / p"),
        ("p,q\n", "", "p+q"),
        ("p", "", "p"),
        ("p,q\nr,s\n", "", "p+q / r+s"),
        ("p,q\np,q\np,q\n", "", "p+q / p+q / p+q"),
        ("a,b,c\nd,e\nf\n", "", "a+b+c / d+e / f"),
        ("a,b\na,c\nb,c\n", "", "a+b / a+c / b+c"),
        ("a,b\na,c\nd,e\nd,f\n", "", "a+b / a+c / d+e / d+f"),
        ("x,y\nx\ny,t\n", "", "x+y / x / t+y"),
        ("1,2,3\n2,3\n3,4\n", "", "1+2+3 / 2+3 / 3+4"),
        ("1 2\n1 3\n2 3\n", "", "1+2 / 1+3 / 2+3"),
        ("1\n2\n1\n", "", "1 / 2 / 1"),
        ("0 1\n1\n0 1\n", "", "0+1 / 1 / 0+1"),
        ("I1,I2,I5\nI2,I4\nI3,I1\n", "", "I1+I2+I5 / I2+I4 / I1+I3"),
        ("item1,item2\nitem2,item3\n", "", "item1+item2 / item2+item3"),
        ("date,fig\nfig,nut\nnut\n", "", "date+fig / fig+nut / nut"),
        ("ticket,popcorn\ncola,popcorn\nticket\n", "", "popcorn+ticket / cola+popcorn / ticket"),
        (
            "tea\ndairy products,jam\nfigs,tea\nrice,tea\n",
            "",
            "tea / dairy products+jam / figs+tea / rice+tea",
        ),
        ("ticket,popcorn\ncola\n", "", "popcorn+ticket / cola"),
        ("book,pen,ink\npen,ink\nink\n", "", "book+ink+pen / ink+pen / ink"),
    ]);
}

#[test]
fn spaces_separate_items_but_not_the_words_of_a_name() {
    check(&[
        ("1  2\t3 \n 4 5\n", "", "1+2+3 / 4+5"),
        ("bread milk\nbread beer eggs\nmilk beer\n", "", "bread+milk / beer+bread+eggs / beer+milk"),
        ("whole milk\nrye bread\neggs\nwhole milk\n", "", "whole milk / rye bread / eggs / whole milk"),
        ("item\ntea\njam\ntea\n", "", "tea / jam / tea"),
        (
            "\"oat milk\" tea\n\"oat milk\" \"rye bread\"\ntea jam\n",
            "",
            "oat milk+tea / oat milk+rye bread / jam+tea",
        ),
        ("# made by a script, today\n1 2 3\n2 3\n", "", "1+2+3 / 2+3"),
        ("007 7\n7 07\n1e3 1000\n", "", "007+7 / 07+7 / 1000+1e3"),
        ("T1 a b\nT2 b c d\nT3 a\n", "", "T1:a+b / T2:b+c+d / T3:a"),
        ("milk 3,5%;tea\ntea;jam;milk 3,5%\njam;tea\n", "", "milk 3,5%+tea / jam+milk 3,5%+tea / jam+tea"),
    ]);
}

#[test]
fn rows_of_one_length_can_be_baskets() {
    check(&[
        (lines(99, |n| format!("{} {} {} {}", 1 + n % 2, 3 + n % 3, 6 + n % 2, 8)), "", "1+3+6+8 / 2+4+7+8…"),
        (lines(99, |n| format!("{},{},{},{}", 1 + n % 2, 3 + n % 3, 6 + n % 2, 8)), "", "1+3+6+8 / 2+4+7+8…"),
        (lines(99, |n| format!("{} {} {}", 1 + n / 50, 3 + n % 3, 6 + n % 2)), "", "1+3+6 / 1+4+7…"),
        (lines(99, |n| format!("{n} {}", n + 1)), "", "0+1 / 1+2…"),
        (lines(99, |n| format!("{},{}", food(n), food(n + 1))), "", "eggs+tea / eggs+figs…"),
    ]);
}

#[test]
fn a_long_first_basket_is_no_header() {
    let rest = lines(40, |n| (0..1 + n % 3).map(|k| food(n + k)).collect::<Vec<_>>().join(","));
    check(&[(format!("kale,leek,lime,plum\n{rest}"), "", "kale+leek+lime+plum / tea…")]);
    assert!(note(&read(format!("kale,leek,lime\n{rest}"), "").unwrap(), "first_row_kept").contains("header"));
}

#[test]
fn baskets_may_have_other_columns() {
    let bakery = lines(12, |n| format!("{}, {}{}", n + 1, 20 + n % 5, if n % 2 == 0 { ", 7" } else { "" }));
    let counted = lines(6, |n| ["2,tea,jam", "1,tea,"][n % 2].to_owned());
    check(&[
        ("T100,I1,I2\nT200,I2\nT300\n", "", "T100:I1+I2 / T200:I2 / T300:"),
        ("1,tea,jam\n2,jam\n3,figs,tea\n", "", "1:jam+tea / 2:jam / 3:figs+tea"),
        ("tid,items\n1,tea,jam\n2,jam\n3,figs,tea\n", "", "1:jam+tea / 2:jam / 3:figs+tea"),
        ("Item 1,Item 2\ntea,jam\njam,\n", "", "jam+tea / jam"),
        ("Item 2,Item 1,Remarks\ntea,jam,ok\n,jam,\n", "", "jam+tea / jam"),
        ("id,product1,product2\n7,tea,jam\n9,jam,figs\n", "", "7:jam+tea / 9:figs+jam"),
        (",0,1\n0,tea,jam\n1,jam,\n2,figs,tea\n", "", "jam+tea / jam / figs+tea"),
        ("1,2,3\ntea,jam\njam,figs,tea,rice\n", "", "jam+tea / figs+jam+rice+tea"),
        ("V1,V2,V3\ntea,jam,\njam,figs,tea\nfigs,,\n", "", "jam+tea / figs+jam+tea / figs"),
        ("2024-01-01,tea,jam\n2024-01-01,jam\n2024-01-02,figs,tea\n", "", "jam+tea / jam / figs+tea"),
        ("0,1,2\n7,2.0,\n2,1.0,9.0\n", "", "2+7 / 1+2+9"),
        (&lines(12, |n| format!("{},{}", 500 + 3 * n, ["1,2", "2"][n % 2])), "", "500:1+2 / 503:2…"),
        (&bakery, "", "1:20+7 / 2:21…"),
        (&format!("n,Item 1,Item 2\n{counted}"), "", "jam+tea / tea…"),
    ]);
}

#[test]
fn a_cell_may_list_the_items() {
    check(&[
        ("id,items\n1,\"tea, jam\"\n2,jam\n3,\n", "", "1:jam+tea / 2:jam / 3:"),
        ("1,tea|jam\n2,jam\n3,figs|tea\n", "", "1:jam+tea / 2:jam / 3:figs+tea"),
        ("1\ttea,jam\n2\tjam\n3\tfigs,tea\n", "", "1:jam+tea / 2:jam / 3:figs+tea"),
        ("ann\ttea,jam\nbob\tjam\n", "", "ann:jam+tea / bob:jam"),
        ("tid,items\n1,a b\n2,b c\n", "", "1:a+b / 2:b+c"),
        ("tid,items\n1,\"4,7\"\n2,7\n", "", "1:4+7 / 2:7"),
        ("\"tea,jam\"\n\"jam,rye bread\"\ntea\n", "", "jam+tea / jam+rye bread / tea"),
        (
            "order,cart\n1,\"['tea', \"\"baker's, dry\"\"]\"\n2,[]\n3,['jam']\n",
            "",
            "1:baker's, dry+tea / 2: / 3:jam",
        ),
        ("id,x\n1,\"[\"\"cr\\u00e8me\"\",\"\"tea\"\"]\"\n2,\"[\"\"tea\"\"]\"\n", "", "1:crème+tea / 2:tea"),
        ("id,items\n1,['a' 'b']\n2,['b']\n", "", "1:a+b / 2:b"),
        ("['tea', 'jam']\n['jam']\n[]\n", "", "jam+tea / jam / "),
        ("{tea,jam}\n{jam}\n", "", "jam+tea / jam"),
        ("\"\",\"items\"\n\"1\",\"{tea,jam}\"\n\"2\",\"{jam}\"\n", "", "1:jam+tea / 2:jam"),
        (
            "Date,Customer,Products,Total\n2024-01-01,Ann,tea;jam,3.5\n2024-01-01,Ann,jam,2\n",
            "",
            "jam+tea / jam",
        ),
        ("tea/jam\njam\n", "item_separator=/", "jam+tea / jam"),
    ]);
}

#[test]
fn order_lines_are_found_by_name_or_by_shape() {
    let both = "1:jam+tea / 2:tea";
    let shuffled = lines(60, |n| format!("{},{}", 100 + n * 7 % 20, food(n / 20 + n % 20)));
    check(&[
        ("order_id,product\n1,tea\n2,tea\n1,jam\n", "", both),
        ("Product Name;Qty;Receipt No.\ntea;1;1\njam;0,5;1\ntea;2;2\nfigs;-1;2\n", "", both),
        ("Bestellnummer;Artikel;Menge\n1;tea;1\n1;jam;1\n2;tea;1\n3;tea;0\n", "", both),
        ("order_id,product_id,add_to_cart_order,reordered\n1,7,1,0\n1,8,2,1\n2,7,1,1\n", "", "1:7+8 / 2:7"),
        ("id,order_id,sku,product_name\n1,1,A1,tea\n2,1,A2,jam\n3,2,A1,tea\n", "", both),
        ("userId,movieId,rating\n1,31,2.5\n1,32,3.0\n2,31,4.0\n", "", "1:31+32 / 2:31"),
        (
            "order,item\n1,\"milk, whole\"\n1,\"milk, oat\"\n2,\"tea, oat\"\n",
            "",
            "1:milk, oat+milk, whole / 2:tea, oat",
        ),
        ("nro,tuote\n1,tea\n1,jam\n2,tea\n", "", both),
        ("order,thing\n1,tea\n2,tea\n1,jam\n", "", both),
        ("1,tea\n1,jam\n2,tea\n", "", both),
        ("tea,1\njam,1\ntea,2\n", "", both),
        ("1 tea\n1 jam\n2 tea\n", "", both),
        ("T1,kale\nT2,tea\nT2,jam\nT3,tea\n", "", "T1:kale / T2:jam+tea / T3:tea"),
        ("1,tea,2\n1,jam,1\n2,tea,3\n", "", both),
        ("2024-01-01,1,tea\n2024-01-01,1,jam\n2024-01-01,2,tea\n", "", both),
        (
            "TransactionNo,Items\n1,tea\n1,green tea\n2,\"jam, red\"\n2,tea\n",
            "",
            "1:green tea+tea / 2:jam, red+tea",
        ),
        (&shuffled, "", "100:…"),
        (&lines(90, |n| format!("{},{}", 1 + n / 3, 50 + n % 7)), "", "1:50+51+52 / 2:…"),
        ("a,b\nx,tea\ny,tea\nx,jam\n", "layout=lines", "x:jam+tea / y:tea"),
        ("x,tea\ny,tea\nx,jam\n", "transaction_column=1&item_column=2", "x:jam+tea / y:tea"),
    ]);
}

#[test]
fn marks_and_counts_are_one_hot() {
    check(&[
        ("tea,jam\n1,0\n1,1\n0,0\n", "", "tea / jam+tea / "),
        ("tea,jam\n1,0\n", "", "tea"),
        ("tid,tea,jam\nA,True,False\nB,True,True\n", "", "A:tea / B:jam+tea"),
        ("who,tea,jam\nAnn,x,\nBob,x,x\nCy,,\n", "", "Ann:tea / Bob:jam+tea / Cy:"),
        ("tea,jam,figs\nt,?,?\n?,t,t\nt,t,?\n", "", "tea / figs+jam / jam+tea"),
        ("101,205,7\n1,0,0\n0,1,1\n", "", "101 / 205+7"),
        (
            "InvoiceNo,tea,jam,figs\n501,0.0,6.0,0.0\n502,12.0,0.0,1.0\n503,0.0,0.0,2.0\n",
            "",
            "501:jam / 502:figs+tea / 503:figs",
        ),
        ("tea,jam\nA,1,0\nB,1,1\nC,0,1\n", "", "A:tea / B:jam+tea / C:jam"),
        ("tea,jam,remark\n1,0,checked\n1,1,\n", "", "tea / jam+tea"),
        ("store,tea,jam\nN,1,0\nS,1,1\n", "", "tea / jam+tea"),
        ("1,0,1\n0,1,1\n", "", "column1+column3 / column2+column3"),
        ("1 0 1 0\n0 1 1 0\n", "", "column1+column3 / column2+column3"),
        ("book,ticket,date\n1,0,1\n1,1,0\n0,1,1\n", "", "book+date / book+ticket / date+ticket"),
        ("id,tea,jam\n1,1,0\n2,1,1\nTotal,2,1\n", "", "1:tea / 2:jam+tea"),
    ]);
}

#[test]
fn records_are_a_table() {
    let letters =
        lines(20, |n| format!("{},{},{}", ["p", "e"][n % 2], ["p", "x", "e"][n % 3], ["p", "e"][n % 2]));
    let sorted = lines(24, |n| format!("{},{},{}", 1 + n / 8, ["f", "m"][n % 2], ["no", "no", "yes"][n % 3]));
    check(&[
        ("sky,play\nsun,yes\nsun,yes\nsun,no\nsun,?\nrain,no\n", "", "play=yes+sky=sun…"),
        ("name,city\nAnn,Rome\nBob,Oslo\n", "", "city=Rome+name=Ann / city=Oslo+name=Bob"),
        ("id,size,hue\n1,3,red\n2,4,red\n", "", "1:hue=red+size=3 / 2:hue=red+size=4"),
        ("age,member\n31,true\n45,true\n27,false\n", "", "age=31+member=true…"),
        ("a,b\n1,2\n3,4\n", "", "a=1+b=2 / a=3+b=4"),
        ("Q1,Q2,Q3\n1,5,5\n2,2,4\n3,3,1\n", "", "Q1=1+Q2=5+Q3=5…"),
        (&format!("pclass,sex,lived\n{sorted}"), "", "lived=no+pclass=1+sex=f…"),
        (&letters, "", "column1=p+column2=p+column3=p…"),
        ("a,a\nx,y\n", "layout=table", "a (2)=y+a=x"),
    ]);
}

#[test]
fn no_clear_winner_is_an_error_whose_readings_work() {
    let pairs = lines(60, |n| format!("{},{}", food(n), food(n + 1)));
    for data in [
        "member,date,item\n1,2024-01-01,tea\n1,2024-01-02,jam\n2,2024-01-02,jam\n".to_owned(),
        "store,receipt,item\nN,1,tea\nN,1,jam\nS,1,tea\nS,2,figs\n".to_owned(),
        "order_id,invoice_id,item\n1,7,tea\n1,8,jam\n2,8,tea\n".to_owned(),
        "order_id,bought,seen\nA,tea,jam\nA,jam,figs\nB,tea,jam\nB,figs,tea\n".to_owned(),
        format!("first,second\n{pairs}"),
        lines(30, |n| format!("{} {}", 1 + n / 3, 50 + n % 7)),
        lines(90, |n| format!("{},{}", 1000 + n * 7 % 30, n % 11)),
        (0..2000).map(|n| format!("{n} ")).collect(),
        r#"[{"a": ["x"], "b": ["y"]}]"#.to_owned(),
    ] {
        check(&[(&data, "", AMBIGUOUS)]);
        let problem = serde_json::to_value(read(&data, "").err()).unwrap();
        for reading in problem["readings"].as_array().unwrap() {
            assert!(read(&data, reading.as_str().unwrap()).is_ok(), "{reading} for {data:.80}");
        }
    }
}

#[test]
fn columns_that_describe_an_order_become_attributes() {
    let line = |n: usize| {
        format!("{},{},{},{}.5,{},c{}", n / 2, food(n), ["am", "pm"][n / 2 % 2], n % 3, n % 2, n / 2)
    };
    let reading = read(format!("order,item,shift,price,gift,note\n{}", lines(40, line)), "").unwrap();
    let roles: Vec<_> = reading.report.columns.iter().map(|column| column.role).collect();
    assert_eq!(
        roles,
        [Role::Transaction, Role::Item, Role::Attribute, Role::Price, Role::Ignored, Role::Ignored]
    );
    assert_eq!(reading.report.columns[2].values, ["am", "pm"]);
    assert_eq!(reading.dataset.attributes[0].of_row[..3], [0, 1, 0]);
}

#[test]
fn ids_and_free_text_make_no_items_from_50_rows() {
    let table = |rows| {
        format!("serial,remark,hue\n{}", lines(rows, |n| format!("{n},said {} times,{}", n * n, food(n))))
    };
    check(&[
        (table(50), "layout=table", "hue=tea / …"),
        (table(49), "layout=table", "hue=tea+remark=said 0 times+serial=[0,…"),
    ]);
    assert!(note(&read(table(50), "").unwrap(), "columns_ignored").contains("remark"));
}
