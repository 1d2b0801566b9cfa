//! The item index, against scanning the rows.

use basketry_base::budget::Work;
use basketry_mining::{ItemIndex, Rows};
use fastrand::Rng;

#[test]
fn intersections_match_a_scan_for_rare_and_common_items() {
    for (seed, size) in [0, 1, 63, 64, 65, 1000, 70_000].into_iter().enumerate() {
        let (mut random, work) = (Rng::with_seed(seed as u64), Work::unlimited(3));
        let shares = [0.0, 0.002, 0.01, 0.02, 0.03, 0.04, 0.3, 0.9, 0.9, 1.0];
        let mut rows = Rows::new(work.account()).unwrap();
        for _ in 0..size {
            rows.push((0..10).rev().filter(|&item| random.f64() < shares[item as usize])).unwrap();
        }
        let index = ItemIndex::new(&rows, &rows.counts(10, &work).unwrap(), &work).unwrap();
        let holding = |items: &[u32]| {
            let holders = rows.iter().zip(0..).filter(|(row, _)| items.iter().all(|item| row.contains(item)));
            holders.map(|(_, position)| position).collect::<Vec<u32>>()
        };
        let (mut intersection, even) =
            (index.intersection(&work), vec![0x5555_5555_5555_5555; rows.len().div_ceil(64)]);
        for _ in 0..40 {
            let length = random.usize(1..4);
            let mut items = random.choose_multiple(0..10, length);
            random.shuffle(&mut items);
            let expected = holding(&items);
            assert_eq!(
                intersection.count(&items).unwrap() as usize,
                expected.len(),
                "{size} rows, {items:?}"
            );
            assert_eq!(*index.rows_holding(&items, &work).unwrap(), expected);

            let among = |item| {
                expected.iter().filter(|&&row| row % 2 == 0 && rows.get(row as usize).contains(&item)).count()
            };
            let total =
                intersection.overlaps(&items, &even, |item, count| assert_eq!(count as usize, among(item)));
            assert_eq!(total.unwrap() as usize, among(9));
        }
    }
}
