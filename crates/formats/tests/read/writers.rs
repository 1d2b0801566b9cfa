//! Tables saved in each format.

use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use std::io::{Cursor, Write};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Number(i64),
    Text(String),
    List(Vec<String>),
}

impl Value {
    /// As a format with no types holds it.
    pub fn text(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
            Self::List(items) => items.join("|"),
        }
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

pub fn delimited(rows: &[Vec<Value>], random: &mut fastrand::Rng) -> (u8, Vec<u8>) {
    let delimiter = random.choice(*b",;\t").unwrap();
    let ends = [csv::Terminator::CRLF, csv::Terminator::Any(b'\n'), csv::Terminator::Any(b'\r')];
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .delimiter(delimiter)
        .terminator(random.choice(ends).unwrap())
        .quote_style(random.choice([csv::QuoteStyle::Always, csv::QuoteStyle::Necessary]).unwrap())
        .from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row.iter().map(Value::text)).unwrap());
    (delimiter, writer.into_inner().unwrap())
}

pub fn json_objects(names: &[&str], rows: &[Vec<Value>]) -> Vec<serde_json::Value> {
    let value = |value: &Value| match value.clone() {
        Value::Null => serde_json::Value::Null,
        Value::Number(number) => number.into(),
        Value::Text(text) => text.into(),
        Value::List(items) => items.into(),
    };
    rows.iter().map(|row| names.iter().copied().zip(row.iter().map(value)).collect()).collect()
}

pub fn arff(names: &[&str], rows: &[Vec<Value>], is_sparse: bool) -> Vec<u8> {
    let quoted =
        |text: &str| format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n"));
    let attributes: String =
        names.iter().map(|name| format!("@attribute {} string\n", quoted(name))).collect();
    let line = |row: &Vec<Value>| {
        let cells = row.iter().map(|value| quoted(&value.text()));
        if !is_sparse {
            return cells.collect::<Vec<_>>().join(",") + "\n";
        }
        let cells =
            cells.enumerate().filter(|(_, cell)| cell != "''").map(|(at, cell)| format!("{at} {cell}"));
        format!("{{{}}}\n", cells.collect::<Vec<_>>().join(", "))
    };
    format!("@relation test\n{attributes}@data\n{}", rows.iter().map(line).collect::<String>()).into()
}

pub fn xlsx(sheets: &[(&str, &[Vec<Value>])]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: String| {
        archive.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let cell = |value: &Value| match value {
        Value::Null => "<c></c>".to_owned(),
        Value::Number(number) => format!("<c><v>{number}</v></c>"),
        _ => format!(
            r#"<c t="inlineStr"><is><t>{}</t></is></c>"#,
            value.text().replace('&', "&amp;").replace('<', "&lt;")
        ),
    };
    let (mut entries, mut links) = (String::new(), String::new());
    for (n, (name, rows)) in sheets.iter().enumerate() {
        entries += &format!(r#"<sheet name="{name}" sheetId="{}" r:id="r{n}"/>"#, n + 1);
        links +=
            &format!(r#"<Relationship Id="r{n}" Type="{RELATIONS}/worksheet" Target="worksheets/{n}.xml"/>"#);
        let rows: String = rows
            .iter()
            .map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>()))
            .collect();
        add(
            &format!("xl/worksheets/{n}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    let book =
        format!(r#"<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#);
    add("_rels/.rels", format!("<Relationships>{book}</Relationships>"));
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{entries}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    archive.finish().unwrap().into_inner()
}

/// A column's type is that of its first value.
pub fn parquet(names: &[&str], rows: &[Vec<Value>], rows_in_group: usize) -> Vec<u8> {
    let first =
        |column: usize| rows.iter().map(|row| &row[column]).find(|value| !matches!(value, Value::Null));
    let field = |(column, name): (usize, &&str)| match first(column) {
        Some(Value::Number(_)) => format!("optional int64 {name};"),
        Some(Value::List(_)) => format!(
            "required group {name} (LIST) {{ repeated group list {{ required binary element (UTF8); }} }}"
        ),
        _ => format!("optional binary {name} (UTF8);"),
    };
    let schema = format!("message test {{ {} }}", names.iter().enumerate().map(field).collect::<String>());
    // Large tables outgrow a small dictionary part of the way through a group.
    let properties =
        parquet::file::properties::WriterProperties::builder().set_dictionary_page_size_limit(1500).build();
    let mut writer = SerializedFileWriter::new(
        Vec::new(),
        Arc::new(parse_message_type(&schema).unwrap()),
        properties.into(),
    )
    .unwrap();
    for rows in rows.chunks(rows_in_group) {
        let mut group = writer.next_row_group().unwrap();
        for column in 0..names.len() {
            let (mut texts, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
            for row in rows {
                let items = match &row[column] {
                    Value::Null => Vec::new(),
                    Value::List(items) => items.clone(),
                    value => vec![value.text()],
                };
                definitions.extend(vec![i16::from(!items.is_empty()); items.len().max(1)]);
                repetitions.extend((0..items.len().max(1)).map(|at| i16::from(at > 0)));
                texts.extend(items);
            }
            let mut cells = group.next_column().unwrap().unwrap();
            if let Some(Value::Number(_)) = first(column) {
                let numbers: Vec<_> = texts.iter().map(|text| text.parse().unwrap()).collect();
                cells.typed::<Int64Type>().write_batch(&numbers, Some(&definitions), None).unwrap();
            } else {
                let texts: Vec<_> = texts.iter().map(|text| ByteArray::from(text.as_str())).collect();
                cells
                    .typed::<ByteArrayType>()
                    .write_batch(&texts, Some(&definitions), Some(&repetitions))
                    .unwrap();
            }
            cells.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}
