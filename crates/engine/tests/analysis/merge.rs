//! Merged parts against one dataset of all their orders.

use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Code;
use basketry_engine::dataset::{Attribute, Dataset, Duplicates, Field, SentPart, Texts, Time, Vote, Votes};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
struct Order {
    id: String,
    time: Time,
    store: Option<String>,
    /// Each product's value, and the shelf that its line names.
    lines: BTreeMap<String, (i64, String)>,
}

fn orders(random: &mut Rng) -> Vec<Order> {
    let ids = BTreeSet::from_iter((0..random.usize(..8)).map(|_| format!("o{}", random.u8(..20))));
    let order = |id| Order {
        id,
        time: if random.bool() { Time(random.i64(-9..9)) } else { Time::UNDATED },
        store: random.bool().then(|| random.lowercase().to_string()),
        lines: (0..random.usize(..4))
            .map(|_| (format!("p{}", random.u8(..15)), (random.i64(-99..99), format!("s{}", random.u8(..3)))))
            .collect(),
    };
    ids.into_iter().map(order).collect()
}

/// A dataset of `orders`. With `voters`, it has the votes of their lines.
fn dataset(orders: &[Order], voters: Option<&[Order]>, work: &Work) -> Dataset {
    let account = work.account();
    let texts = |texts: BTreeSet<&String>| Texts::collect(account, texts).unwrap();
    let voting = || voters.into_iter().flatten().flat_map(|order| &order.lines);
    let names =
        texts(orders.iter().flat_map(|order| &order.lines).chain(voting()).map(|line| line.0).collect());
    let mut rows = basketry_engine::dataset::Rows::new(account).unwrap();
    for order in orders {
        rows.push(order.lines.keys().map(|name| names.position(name).unwrap())).unwrap();
    }
    let mut dataset = Dataset::new(names, rows, work).unwrap();
    dataset.ids = Some(Texts::collect(account, orders.iter().map(|order| &order.id)).unwrap());
    dataset.times = Some(Buffer::collect(account, orders.iter().map(|order| order.time)).unwrap());
    let values = orders.iter().flat_map(|order| order.lines.values().map(|line| line.0));
    dataset.values = Some(Buffer::collect(account, values).unwrap());
    let values = texts(orders.iter().flat_map(|order| &order.store).collect());
    let store =
        |order: &Order| order.store.as_ref().map_or(Attribute::MISSING, |it| values.position(it).unwrap());
    let of_row = Buffer::collect(account, orders.iter().map(store)).unwrap();
    dataset.attributes.push(Attribute { name: "store".into(), values, of_row });
    if voters.is_some() {
        let (values, mut lines) = (texts(voting().map(|(_, line)| &line.1).collect()), BTreeMap::new());
        for (name, (_, shelf)) in voting() {
            *lines
                .entry((dataset.names.position(name).unwrap(), values.position(shelf).unwrap()))
                .or_default() += 1;
        }
        let cast = lines.into_iter().map(|((product, value), lines)| Vote { product, value, lines });
        dataset.votes.push(Votes {
            column: "shelf".into(),
            values,
            cast: Buffer::collect(account, cast).unwrap(),
        });
    } else if !dataset.names.is_empty() {
        let items = Buffer::collect(account, 0..dataset.names.len() as u32).unwrap();
        dataset.fields.push(Field { name: "p".into(), items });
    }
    dataset
}

fn spelled(it: &Dataset) -> String {
    let attributes =
        Vec::from_iter(it.attributes.iter().map(|it| (&it.name, it.values.parts(), &it.of_row[..])));
    let fields = Vec::from_iter(it.fields.iter().map(|it| (&it.name, &it.items[..])));
    let votes = Vec::from_iter(it.votes.iter().map(|it| (&it.column, it.values.parts(), &it.cast[..])));
    let rows = (it.names.parts(), &it.counts[..], it.rows.parts(), it.ids.as_ref().map(Texts::parts));
    format!("{:?}", (rows, it.times.as_deref(), it.values.as_deref(), attributes, fields, votes))
}

#[test]
fn parts_equal_one_upload_of_the_orders_that_stand() {
    let (work, mut outcomes) = (Work::unlimited(2), [0; 2]);
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let (has_votes, is_in_order) = (random.bool(), random.bool());
        let all: Vec<_> = (0..random.usize(1..5)).map(|_| orders(&mut random)).collect();
        let mut sent = Vec::from_iter(1..=all.len() as u64);
        if !is_in_order {
            random.shuffle(&mut sent);
        }
        let datasets = Vec::from_iter(all.iter().map(|it| dataset(it, has_votes.then_some(&it[..]), &work)));
        let mut parts = Vec::from_iter(datasets.iter().zip(sent).map(|(dataset, sent)| {
            let duplicates = if random.bool() { Duplicates::Replace } else { Duplicates::Separate };
            SentPart { dataset, sent, duplicates }
        }));
        if random.bool() {
            parts.iter_mut().max_by_key(|part| part.sent).unwrap().duplicates = Duplicates::Refuse;
        }
        let is_claimed = |at: usize, order: &Order, how| {
            let later = parts
                .iter()
                .zip(&all)
                .filter(|(part, _)| part.sent > parts[at].sent && part.duplicates == how);
            later.flat_map(|(_, orders)| orders).any(|other| other.id == order.id)
        };
        let every = || all.iter().enumerate().flat_map(|(at, orders)| orders.iter().map(move |it| (at, it)));
        let merged = Dataset::merge(&parts, &work);
        outcomes[usize::from(merged.is_ok())] += 1;
        if every().any(|(at, order)| is_claimed(at, order, Duplicates::Refuse)) {
            assert_eq!(merged.err().map(|error| error.code()), Some(Code::DuplicateTransactions), "{seed}");
            continue;
        }
        let standing = every().filter(|&(at, order)| !is_claimed(at, order, Duplicates::Replace));
        let (standing, voters) = (Vec::from_iter(standing.map(|(_, order)| order.clone())), all.concat());
        let expected = spelled(&dataset(&standing, has_votes.then_some(&voters[..]), &work));
        assert_eq!(spelled(&merged.unwrap()), expected, "{seed}");
        if is_in_order {
            let (earlier, later) = parts.split_at(random.usize(1..=parts.len()));
            let whole = Dataset::merge(earlier, &work).unwrap();
            let appended = Dataset::merge(&[&[SentPart::merged(&whole)], later].concat(), &work).unwrap();
            assert_eq!(spelled(&appended), expected, "{seed}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_column_that_a_part_lacks_is_empty_there_and_sums_cannot_overflow() {
    let work = Work::unlimited(1);
    let lines = BTreeMap::from([("tea".to_owned(), (i64::MAX, String::new()))]);
    let full =
        dataset(&[Order { id: "1".into(), time: Time(5), store: Some("Oslo".into()), lines }], None, &work);
    let bare = Dataset::from_rows([["jam"]], &work).unwrap();
    let part = |dataset, sent| SentPart { dataset, sent, duplicates: Duplicates::Refuse };
    let merged = Dataset::merge(&[part(&bare, 1), part(&full, 2), part(&bare, 3)], &work).unwrap();
    assert_eq!([0, 1, 2].map(|row| merged.id(row)), ["1", "1", "3"]);
    assert_eq!(merged.times.as_deref().unwrap(), [Time::UNDATED, Time(5), Time::UNDATED]);
    assert_eq!(merged.values.as_deref().unwrap(), [0, i64::MAX, 0]);
    assert_eq!(merged.attributes[0].of_row[..], [Attribute::MISSING, 0, Attribute::MISSING]);
    let twice = Dataset::merge(&[SentPart::merged(&full); 2], &work);
    assert_eq!(twice.err().map(|error| error.code()), Some(Code::TooLarge));
}
