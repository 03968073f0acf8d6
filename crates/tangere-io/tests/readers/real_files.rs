//! Files as exporters write them, against what other readers make of them.

use std::path::PathBuf;

use tangere_io::{ErrorKind, Model};

use crate::support::Measures;

#[test]
fn every_file_matches_its_row_of_the_table() {
    let Some(data) = std::env::var_os("TANGERE_DATA") else {
        return eprintln!("skipped: TANGERE_DATA is not set");
    };
    let folder = PathBuf::from(data).join("formats");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert!(table.lines().count() > 50);
    for row in table.lines().skip(1) {
        let (name, numbers) = row.split_once('\t').unwrap();
        let numbers: Vec<f64> =
            numbers.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let model = Model::load(folder.join(name));
        let [count, area, ref bounds @ ..] = numbers[..] else {
            assert_eq!(
                (model.unwrap_err().kind(), numbers),
                (ErrorKind::Empty, vec![0.0]),
                "{name}"
            );
            continue;
        };
        // The table has about six digits.
        let found = Measures::of(&model.unwrap());
        let size = bounds.iter().fold(0.0, |most, value| value.abs().max(most));
        assert_eq!(found.triangles as f64, count, "{name}");
        assert!((found.area / area - 1.0).abs() < 1e-5, "{name}: {found:?}");
        assert!(found.has_bounds(bounds, 1e-6 * size), "{name}: {found:?}");
    }
}
