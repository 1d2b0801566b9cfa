use crate::*;

fn notes(data: &Arc<Views>, query: &str) -> String {
    let results = plan(data, query).unwrap().run(&Work::unlimited(1)).unwrap();
    results.notes().iter().map(|note| note.message.as_str()).collect()
}

#[test]
fn an_empty_result_names_its_true_cause_and_no_other() {
    let data =
        dataset(&[vec![vec![0, 1]; 20], vec![vec![0]; 2], vec![vec![2]; 10], vec![vec![3, 4]]].concat());
    for (query, note) in [
        ("min_count=23", "Nothing reaches a count of 23. The first results come at `min_count=22`."),
        (
            "kind=rules&min_count=21&min_lift=1",
            "Nothing reaches a count of 21. The first results come at `min_count=20`.",
        ),
        ("kind=rules&min_count=9&min_lift=99", "No result with a count of 9 or more meets `min_lift`."),
        (
            "kind=rules&min_count=9&min_lift=3&min_confidence=0.1&max_length=5",
            "No result with a count of 9 or more meets `min_lift`. The first results come at `min_count=1`.",
        ),
        (
            "kind=rules&min_count=9&min_confidence=1&antecedent=i0000",
            "No result with a count of 9 or more meets `min_confidence` together with `antecedent`.",
        ),
        ("kind=closed&min_length=3", "No result with a count of 1 or more meets `min_length`."),
        ("min_count=1&where=i0005", "No transaction passes `where`."),
        ("min_count=1&where=i0002", "The transactions that count have no items."),
    ] {
        assert_eq!(notes(&data, query), note, "{query}");
    }
    assert!(notes(&dataset(&[vec![0], vec![1]]), "kind=rules&min_count=1").contains("a rule needs two"));
}

#[test]
fn only_a_result_that_was_cut_says_so() {
    let singles = |items: u32| dataset(&Vec::from_iter((0..items).map(|item| vec![item])));
    assert_eq!(notes(&singles(1000), ""), "");
    assert!(notes(&singles(1001), "").contains("only the 1000 most frequent"));
    assert_eq!(notes(&singles(1001), "most_frequent=1000"), "");
}
