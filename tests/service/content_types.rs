//! What an upload's `Content-Type` says about its body.

use crate::common::{Answer, Server};
use crate::{items, workbook};

const LATIN: &[u8] = b"th\xE9,jam\nth\xE9\n";

fn put(server: &Server, query: &str, content_type: &str, body: &[u8]) -> Answer {
    server.call(
        "PUT",
        &format!("/v1/datasets/d?layout=baskets{query}"),
        &[("content-type", content_type)],
        body,
    )
}

fn form(content_type: &str, file: &[u8]) -> Vec<u8> {
    let head = format!(
        "--x\r\nContent-Disposition: form-data; name=\"file\"\r\nContent-Type: {content_type}\r\n\r\n"
    );
    [head.as_bytes(), file, b"\r\n--x--\r\n"].concat()
}

#[test]
fn a_charset_is_the_encoding_unless_a_parameter_or_a_byte_order_mark_differs() {
    let (server, utf8) = (Server::start(&[]), "thé,jam\nthé\n");
    let uploads = [
        ("", "text/csv; charset=windows-1252", LATIN.to_vec()),
        ("", "text/csv;header=absent; CHARSET=\"ISO-8859-1\"", LATIN.to_vec()),
        ("", "multipart/form-data; boundary=x", form("text/csv; charset=latin1", LATIN)),
        ("", "multipart/form-data; charset=latin1; boundary=x", form("text/csv", utf8.as_bytes())),
        ("&encoding=latin1", "text/csv; charset=utf-8", LATIN.to_vec()),
        ("", "text/csv; charset=latin1", format!("\u{FEFF}{utf8}").into_bytes()),
        ("", "text/plain; charset=binary", utf8.into()),
    ];
    for (query, content_type, body) in uploads {
        assert!(put(&server, query, content_type, &body).status < 300, "{content_type}");
        assert_eq!(items(&server, "/v1/datasets/d"), ["thé", "jam"], "{content_type}");
    }
    put(&server, "", "text/csv; charset=unheard-of", LATIN).problem(422, "unreadable_data");
}

#[test]
fn a_charset_does_not_apply_to_a_binary_format() {
    let (server, workbook) = (Server::start(&[]), workbook());
    for charset in ["utf-8", "latin1", "utf-16", "binary"] {
        let answer =
            put(&server, "&header=false", &format!("application/octet-stream; charset={charset}"), &workbook);
        assert!(answer.status < 300, "{}", answer.text);
        assert_eq!(items(&server, "/v1/datasets/d"), ["thé"]);
    }
}

#[test]
fn a_form_with_no_boundary_is_not_taken_for_data() {
    let server = Server::start(&[]);
    for content_type in
        ["multipart/form-data", "Multipart/Form-Data; boundary=", "multipart/mixed; boundary=x"]
    {
        let refused = put(&server, "", content_type, &form("text/csv", b"p,q\n"));
        assert!(refused.problem(400, "invalid_parameter").contains("boundary"), "{content_type}");
    }
}
