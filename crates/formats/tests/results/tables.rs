//! The formats that every result has, read back by other libraries and set against the rows as JSON.

use crate::*;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, RecordBatch, RecordBatchReader};
use arrow_schema::DataType;
use basketry_base::budget::{Account, Budget, Buffer};
use basketry_base::error::Code;
use basketry_engine::analysis::{
    Analysis, Compare, FindInsights, ListItems, ListRelated, ListTransactions, Listing,
};
use basketry_engine::dataset::Time;
use basketry_formats::write::{Export, ResultTable, Stream};
use calamine::{Data, Reader};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde::Serialize;
use serde_json::json;
use std::io::Cursor;

const AWKWARD: [&str; 6] = ["007", "<b>&é\u{1}", "=1;=2", "_x0041_", "a \"b\", c", "two\r\nlines"];

/// Baskets in which the awkward names go together in pairs.
fn shop(has_values: bool) -> Arc<Views> {
    let mut random = fastrand::Rng::with_seed(3);
    let basket = |at: u32| match at % 3 {
        2 if random.bool() => vec![0, 4, 5],
        pair => vec![2 * pair, 2 * pair + 1],
    };
    let baskets = Vec::from_iter((0..300).map(basket));
    let mut dataset = named_dataset(&AWKWARD.map(str::to_owned), &baskets);
    let values = baskets.iter().flatten().map(|_| random.i64(1..90_000));
    dataset.values = has_values.then(|| Buffer::collect(Work::unlimited(1).account(), values).unwrap());
    let days = (0..300).map(|at| Time(at % 2 * 86_400));
    dataset.times = Buffer::collect(Work::unlimited(1).account(), days).ok();
    views(dataset)
}

fn bytes_of(mut stream: Stream, work: &Work) -> Result<Vec<u8>> {
    std::iter::from_fn(|| stream.next_chunk(work).transpose())
        .collect::<Result<Vec<_>>>()
        .map(|all| all.concat())
}

fn mined(plan: &Plan, view: &str) -> Stream {
    let presentation = Presentation::new(&Query::itemsets(plan.kind()), &params(view)).unwrap();
    Stream::new(Arc::new(plan.run(&Work::unlimited(1)).unwrap()), presentation).unwrap()
}

fn listed<A, Row, Summary>(views: &Arc<Views>, query: &str) -> Result<Vec<u8>>
where
    A: Analysis<Answer = Listing<Row, Summary>>,
    Row: Serialize + Send + Sync + 'static,
    Summary: Serialize + Send + Sync + 'static,
{
    let (params, work) = (params(query), Work::unlimited(1));
    let listing = Arc::new(A::parse(&params)?.run(views, &work)?);
    bytes_of(Stream::of_listing(listing, Export::of_listing(&params)?)?, &work)
}

fn arrow_reader(bytes: Vec<u8>, format: &str) -> Box<dyn RecordBatchReader> {
    if format == "arrow" {
        return Box::new(arrow_ipc::reader::StreamReader::try_new(Cursor::new(bytes), None).unwrap());
    }
    Box::new(ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(bytes)).unwrap().build().unwrap())
}

fn arrow_cell(array: &dyn Array, row: usize) -> Value {
    match array.data_type() {
        _ if array.is_null(row) => Value::Null,
        DataType::Utf8 => array.as_string::<i32>().value(row).into(),
        DataType::Int64 => array.as_primitive::<Int64Type>().value(row).into(),
        DataType::Float64 => {
            let real = array.as_primitive::<Float64Type>().value(row);
            assert!(real.is_finite());
            real.into()
        }
        _ => {
            let list = array.as_list::<i32>().value(row);
            (0..list.len()).map(|at| arrow_cell(&list, at)).collect()
        }
    }
}

fn arrow_rows(batch: RecordBatch) -> Vec<Value> {
    let schema = batch.schema();
    let cell = |row, (at, array): (usize, &Arc<dyn Array>)| {
        (schema.field(at).name().clone(), arrow_cell(array, row))
    };
    (0..batch.num_rows())
        .map(|row| batch.columns().iter().enumerate().map(|own| cell(row, own)).collect())
        .collect()
}

fn sheet(bytes: &[u8], name: &str) -> Vec<Vec<Value>> {
    let cell = |cell: &Data| match cell {
        Data::String(text) => json!(text),
        Data::Float(number) => json!(number),
        Data::Empty => Value::Null,
        other => panic!("{other:?}"),
    };
    let mut workbook = calamine::Xlsx::new(Cursor::new(bytes)).unwrap();
    assert!(workbook.worksheet_formula(name).unwrap().is_empty());
    workbook.worksheet_range(name).unwrap().rows().map(|row| row.iter().map(cell).collect()).collect()
}

fn rows_in(bytes: Vec<u8>, format: &str) -> Vec<Value> {
    match format {
        "ndjson" => serde_json::Deserializer::from_slice(&bytes).into_iter().map(Result::unwrap).collect(),
        "xlsx" => {
            let mut rows = sheet(&bytes, "Results").into_iter();
            let header = rows.next().unwrap();
            rows.map(|row| header.iter().map(|name| name.as_str().unwrap()).zip(row).collect()).collect()
        }
        _ => arrow_reader(bytes, format).flat_map(|batch| arrow_rows(batch.unwrap())).collect(),
    }
}

/// `export` gives a result in a format.
fn check_binary_formats(export: impl Fn(&str) -> Vec<u8>) {
    let columns = |(name, field): (&String, &Value)| match field.as_object() {
        Some(nested) => nested.iter().map(|(own, field)| (format!("{name}_{own}"), field.clone())).collect(),
        None => vec![(name.clone(), field.clone())],
    };
    let flat = |row: &Value| row.as_object().unwrap().iter().flat_map(columns).collect();
    let expected: Vec<Value> = rows_in(export("ndjson"), "ndjson").iter().map(flat).collect();
    assert!(!expected.is_empty());
    for format in ["arrow", "parquet", "xlsx"] {
        let found = rows_in(export(format), format);
        assert_eq!(found.len(), expected.len(), "{format}");
        for (found, expected) in found.iter().zip(&expected) {
            let (found, expected) = (found.as_object().unwrap(), expected.as_object().unwrap());
            assert!(found.keys().eq(expected.keys()), "{format}: {found:?}");
            for ((name, cell), field) in found.iter().zip(expected.values()) {
                match field {
                    Value::Number(number) => {
                        let (cell_number, number) = (cell.as_f64().unwrap(), number.as_f64().unwrap());
                        assert!((cell_number - number).abs() <= 1e-14 * number.abs(), "{format}: {name}");
                        let is_count = name == "rank" || name.ends_with("count") && name != "expected_count";
                        assert!(format == "xlsx" || cell.is_i64() == is_count, "{format}: {name}");
                    }
                    Value::Array(names) if format == "xlsx" => {
                        assert_eq!(*cell, Vec::from_iter(names.iter().filter_map(Value::as_str)).join(", "));
                    }
                    _ => assert_eq!(cell, field, "{format}: {name}"),
                }
            }
        }
    }
}

#[test]
fn mined_results_are_the_same_in_every_format() {
    for (query, view) in [
        ("min_count=1", "sort=length"),
        ("min_value=1", "sort=value"),
        ("kind=rules&min_count=1", "sort=lift"),
        ("kind=rules&min_count=1&max_p_value=1&adjust=bh", "sort=count&measures=all"),
    ] {
        let plan = plan(&shop(true), query).unwrap();
        check_binary_formats(|format| {
            bytes_of(mined(&plan, &format!("{view}&format={format}")), &Work::unlimited(1)).unwrap()
        });
    }
}

#[test]
fn listings_are_the_same_in_every_format() {
    for views in [shop(false), shop(true)] {
        check_binary_formats(|format| {
            listed::<ListRelated, _, _>(&views, &format!("format={format}")).unwrap()
        });
        for kind in ["rules", "frequent"] {
            let query = format!("kind={kind}&a=time=1970-01-01&min_count=1");
            check_binary_formats(|format| {
                listed::<Compare, _, _>(&views, &format!("{query}&format={format}")).unwrap()
            });
        }
        check_binary_formats(|format| {
            listed::<ListItems, _, _>(&views, &format!("format={format}")).unwrap()
        });
        check_binary_formats(|format| {
            listed::<ListTransactions, _, _>(&views, &format!("format={format}")).unwrap()
        });
        check_binary_formats(|format| {
            listed::<FindInsights, _, _>(&views, &format!("format={format}")).unwrap()
        });
    }
}

#[test]
fn an_empty_table_keeps_its_columns() {
    for format in ["arrow", "parquet"] {
        let items =
            |search| listed::<ListItems, _, _>(&shop(true), &format!("format={format}&search={search}"));
        let rules = |count| {
            let plan = plan(&shop(true), &format!("kind=rules&min_count={count}")).unwrap();
            bytes_of(mined(&plan, &format!("format={format}&measures=all")), &Work::unlimited(1))
        };
        for (some, none) in [(items("007"), items("nothing")), (rules(1), rules(9999))] {
            let [some, none] = [some, none].map(|bytes| arrow_reader(bytes.unwrap(), format));
            assert!(some.schema() == none.schema() && none.schema().field_with_name("value").is_ok());
            assert_eq!((some.count(), none.count()), (1, 0));
        }
    }
    let workbook = listed::<ListItems, _, _>(&shop(false), "format=xlsx&search=nothing").unwrap();
    assert_eq!(sheet(&workbook, "Results"), [["item", "count", "support"]]);
}

#[test]
fn no_name_in_a_listings_csv_can_run() {
    let names = ["+1", "-1", "007", "=1;=2;x;@3", "a \"b\", c"].map(str::to_owned);
    let views = views(named_dataset(&names, &[vec![0, 1, 2, 3, 4], vec![]]));
    let items = String::from_utf8(listed::<ListItems, _, _>(&views, "format=csv").unwrap()).unwrap();
    let cells = ["'+1", "'-1", "007", "\"'=1;'=2;x;'@3\"", "\"a \"\"b\"\", c\""];
    assert_eq!(items, format!("\u{feff}item,count,support\r\n{},1,0.5\r\n", cells.join(",1,0.5\r\n")));

    let transactions = listed::<ListTransactions, _, _>(&views, "format=csv").unwrap();
    assert!(!transactions.contains(&b';'));
    let list = |row: csv::Result<csv::StringRecord>| serde_json::from_str(&row.unwrap()[1]).unwrap();
    let lists: Vec<Value> = csv::Reader::from_reader(&transactions[..]).records().map(list).collect();
    assert_eq!(lists, [json!(names), json!([])]);
}

#[test]
fn the_second_sheet_has_the_request() {
    let long = "x".repeat(40_000);
    let workbook = listed::<ListItems, _, _>(&shop(false), &format!("format=xlsx&search=={long}")).unwrap();
    let rows = sheet(&workbook, "Request");
    let row = |name: &str| &rows.iter().find(|row| row[0] == name).unwrap()[1..];
    assert_eq!(row("search").iter().filter_map(Value::as_str).collect::<String>(), format!("={long}"));
    assert_eq!(row("rows")[0], "0");

    let workbook =
        bytes_of(mined(&plan(&shop(false), "kind=rules").unwrap(), "format=xlsx"), &Work::unlimited(1));
    let rows = sheet(&workbook.unwrap(), "Request");
    assert!(
        rows.iter().skip_while(|row| row[0] != "Defaults").any(|row| row == &["top", "1000"]),
        "{rows:?}"
    );
}

#[test]
fn what_a_sheet_cannot_hold_is_refused_before_the_first_byte() {
    let first_chunk = |views: &Arc<Views>| {
        mined(&plan(views, "min_count=1").unwrap(), "format=xlsx").next_chunk(&Work::unlimited(1))
    };
    let too_many = dataset(&[(0..20).collect(), vec![20]]);
    assert_eq!(first_chunk(&too_many).unwrap_err().code(), Code::TooManyResults);

    // Excel counts each of these as two characters.
    let named = |ending: &str| views(named_dataset(&["🍵".repeat(16_383) + ending], &[vec![0]]));
    assert_eq!(
        rows_in(first_chunk(&named("x")).unwrap().unwrap(), "xlsx")[0]["items"],
        "🍵".repeat(16_383) + "x"
    );
    assert!(first_chunk(&named("xy")).unwrap_err().detail().contains("`items` has 32768 characters"));
}

#[test]
fn a_result_larger_than_the_memory_limit_is_streamed_whole() {
    const LIMIT: usize = 6 << 20;
    let (plan, rows) = (plan(&dataset(&[(0..17).collect()]), "min_count=1").unwrap(), (1 << 17) - 1);
    let budget = Budget::new(LIMIT);
    let work = Work::new(Account::new(&budget, 0), 1);
    for format in ["arrow", "parquet"] {
        let bytes = bytes_of(mined(&plan, &format!("format={format}")), &work).unwrap();
        assert!(format == "parquet" || bytes.len() > LIMIT);
        let found = rows_in(bytes, format);
        let distinct =
            std::collections::HashSet::<_>::from_iter(found.iter().map(|row| items(&row["items"])));
        assert!(
            found.len() == rows && distinct.len() == rows && distinct.iter().all(|items| items.is_sorted())
        );
        assert_eq!(budget.used(), 0);
    }
}

#[test]
fn record_batches_come_in_the_order_of_the_pages() {
    let work = Work::unlimited(1);
    let plan = plan(&dataset(&[(0..14).collect(), (0..9).collect()]), "min_count=1").unwrap();
    let presentation = Presentation::new(&Query::default(), &Params::default()).unwrap();
    let table = ResultTable::of_results(Arc::new(plan.run(&work).unwrap()), &presentation).unwrap();
    let batches: Vec<_> = table.record_batches(&work).unwrap();
    assert!(batches.len() > 1 && batches.iter().all(|batch| batch.schema() == table.schema()));
    assert!(
        Vec::from_iter(batches.into_iter().flat_map(arrow_rows)) == sorted_rows(&plan, "sort=count", &work)
    );
}

#[test]
fn a_file_made_on_several_threads_keeps_the_order_of_its_rows() {
    // The long names make a portion outgrow a piece, so that the lanes behind it must wait.
    for (items, padding) in [(18, 0), (16, 100)] {
        let names = Vec::from_iter((0..items).map(|item| format!("{item:02}{}", "x".repeat(padding))));
        let views = views(named_dataset(&names, &[(0..items).collect(), (0..9).collect()]));
        let query = Query::default().min_count(1);
        let plan = Plan::new(&views, &query, Purpose::Stream).unwrap();
        let export = |format: &str| {
            bytes_of(mined(&plan, &format!("format={format}&sort=count")), &Work::unlimited(3)).unwrap()
        };
        let expected = rows_in(export("ndjson"), "ndjson");
        assert_eq!(expected.len(), (1 << items) - 1);
        for format in ["arrow", "parquet"] {
            let found = rows_in(export(format), format);
            assert!(found.iter().map(|row| &row["items"]).eq(expected.iter().map(|row| &row["items"])));
        }
    }
}
