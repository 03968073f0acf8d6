//! OBJ files as exporters and people write them.

use std::path::PathBuf;

use tangere_io::Model;

const SQUARE: &str = "o lid\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0.25\nf 1 2 3 4\n";

fn parse(text: impl AsRef<[u8]>) -> Result<Model, String> {
    Model::from_bytes("model.OBJ", text.as_ref()).map_err(|error| error.to_string())
}

fn area_vectors(model: &Model) -> Vec<[f64; 3]> {
    let (vertices, triangles) = model.merged();
    let area_vector = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| vertices[corner as usize]);
        [(1, 2), (2, 0), (0, 1)]
            .map(|(i, j)| ((b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i])) / 2.0)
    };
    triangles.iter().map(area_vector).collect()
}

#[test]
fn spellings_of_one_file_load_alike() {
    let clean = parse(SQUARE).unwrap();
    assert_eq!(clean.parts[0].vertices[3], [0.0, 1.0, 0.25]);
    assert_eq!(clean.parts[0].triangles, [[0, 1, 2], [0, 2, 3]]);
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let variants: [Vec<u8>; 13] = [
        SQUARE.replace('\n', "\r\n").into(),
        SQUARE.replace('\n', "\r").into(),
        SQUARE.replace(' ', " \t ").into(),
        SQUARE.replace('\n', " # note \\\n\n").into(),
        format!("\u{feff}{SQUARE}").into(),
        format!("4 1\nmtllib x\nvt 0 0\n{}", SQUARE.trim_end()).into(),
        SQUARE.replace("f 1 2", "f 1 \\\n2").into(),
        SQUARE.replace("f 1 2 3 4", "f -4/1 -3//1 -2/1/1 -1").into(),
        SQUARE.replace("0.25", "2.5e-1 1 0 0").into(),
        [b"# caf\xe9\n", SQUARE.as_bytes()].concat(),
        utf16(SQUARE, u16::to_le_bytes),
        utf16(SQUARE, u16::to_be_bytes),
        utf16(&format!("\u{feff}{SQUARE}"), u16::to_le_bytes),
    ];
    for variant in variants {
        assert_eq!(parse(&variant).as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn parts_are_objects_or_else_groups() {
    let names = |statements: &str| -> Vec<(String, usize)> {
        let text = format!(
            "v 0 0 0\nv 1 0 0\nv 0 1 0\n{}",
            statements.replace('f', "f 1 2 3").replace(';', "\n")
        );
        parse(text)
            .unwrap()
            .parts
            .into_iter()
            .map(|part| (part.name, part.triangles.len()))
            .collect()
    };
    assert_eq!(names("f"), [("model".into(), 1)]);
    assert_eq!(names("g a;f;g b;f;g a;f;g c"), [("a".into(), 2), ("b".into(), 1)]);
    assert_eq!(names("o Bolt #2;g a;f;g b;f"), [("Bolt #2".into(), 2)]);
}

#[test]
fn concave_faces_keep_their_area_winding_and_corners() {
    let outline =
        [[0, 0], [1, 0], [2, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3], [0, 2]];
    let vertices: String = outline.iter().map(|[x, y]| format!("v {x} {y} 5\n")).collect();
    for start in 0..outline.len() {
        for (step, sign) in [(1, 1.0), (outline.len() - 1, -1.0)] {
            let face: String = (0..outline.len())
                .map(|at| format!(" {}", (start + at * step) % outline.len() + 1))
                .collect();
            let areas = area_vectors(&parse(format!("{vertices}f{face}")).unwrap());
            assert_eq!(areas.len(), outline.len() - 2);
            assert!(areas.iter().all(|area| area[2] * sign >= 0.0));
            assert_eq!(areas.iter().map(|area| area[2]).sum::<f64>(), 7.0 * sign);
        }
    }
}

#[test]
fn faults_name_the_file_line_and_cause() {
    for (from, to, message) in [
        ("v 1 1 0", "v 1 1", "line 4: a vertex needs 3 coordinates, but has 2"),
        ("0.25", "nan", "line 5: \"nan\" is not a finite number"),
        ("0.25", "1e39", "line 5: \"1e39\" is not a finite number"),
        ("0.25", "0,25", "line 5: \"0,25\" has a comma"),
        ("3 4", "3 5", "line 6: the face uses vertex 5, but the file has 4 vertices"),
        ("3 4", "3 -5", "line 6: the face uses vertex -5, but 4 vertices come before it"),
        ("3 4", "3 0", "line 6: the face uses vertex 0"),
        ("3 4", "3 \u{1b}", "line 6: \"\\u{1b}\" is not a vertex number"),
        (" 3 4", "", "line 6: a face needs at least 3 corners, but has 2"),
        ("f 1", "l 1", "the file holds no triangles"),
    ] {
        let error = parse(SQUARE.replace(from, to)).unwrap_err();
        assert!(error.starts_with(&format!("model.OBJ: {message}")), "{error}");
    }
}

#[test]
fn sample_files_have_their_expected_counts_and_areas() {
    let Some(folder) =
        std::env::var_os("TANGERE_DATA").map(|data| PathBuf::from(data).join("formats"))
    else {
        return eprintln!("skipped: TANGERE_DATA is not set");
    };
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .filter(|row| row.starts_with("OBJ/"))
        .map(|row| row.split('\t').collect())
        .collect();
    assert!(!rows.is_empty());
    for row in rows {
        let model = Model::load(folder.join(row[0]));
        if row[1] == "0" {
            assert!(model.unwrap_err().to_string().ends_with("holds no triangles"));
            continue;
        }
        let areas = area_vectors(&model.unwrap());
        let area: f64 = areas.iter().map(|[x, y, z]| (x * x + y * y + z * z).sqrt()).sum();
        assert_eq!(areas.len().to_string(), row[1], "{}", row[0]);
        assert!((area / row[2].parse::<f64>().unwrap() - 1.0).abs() < 1e-5, "{}: {area}", row[0]);
    }
}
