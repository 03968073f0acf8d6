//! One shape, in every format and as people save it.

use tangere_io::Model;

use crate::support::{assert_is_bracket, parse, sample_names, sample_text, samples, triangles};

const LINE_FORMATS: [&str; 4] = ["bracket.obj", "bracket.stl", "bracket.ply", "bracket.off"];

#[test]
fn every_format_gives_the_bracket() {
    for name in sample_names("bracket") {
        let model = Model::load(samples().join(&name)).unwrap();
        assert_is_bracket(&model);
        assert_eq!(model.meshes[0].vertices.len(), 12, "{name}");
        assert!(model.parts[0].name.starts_with("bracket"), "{name}");
        assert_eq!(model.to_shape().unwrap().open_edge_count(), Some(0), "{name}");
    }
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let orders = [u16::to_le_bytes, u16::to_be_bytes];
    let wide = orders.into_iter().flat_map(|order| [utf16(text, order), utf16(&marked, order)]);
    wide.chain([text.into(), marked.as_str().into()]).collect()
}

#[test]
fn line_ends_encodings_and_spacing_change_nothing() {
    for name in LINE_FORMATS.into_iter().chain(["bracket.gltf"]) {
        let text = sample_text(name);
        let clean = parse(name, &text);
        let mut layouts = vec![
            text.trim_end().into(),
            text.replace(' ', "\t"),
            text.replace(' ', "  \t "),
            text.replace('\n', " \t\n\n  "),
            format!("\n\n{text}\n\n"),
            format!("{text}\u{1a}"),
        ];
        if LINE_FORMATS.contains(&name) {
            layouts.push(text.replace('\n', " # note \\\n# 1 2 3\n"));
            layouts.push(text.replace(' ', "\u{a0}"));
        }
        for layout in layouts {
            for end in ["\n", "\r\n", "\r", "\r\r\n"] {
                for bytes in encodings(&layout.replace('\n', end)) {
                    assert_eq!(parse(name, &bytes), clean, "{}", bytes.escape_ascii());
                }
            }
        }
        assert_is_bracket(&clean.unwrap());
    }
}

#[test]
fn letter_case_and_latin_1_change_nothing() {
    for name in LINE_FORMATS {
        let text = sample_text(name);
        assert_is_bracket(&parse(&name.to_uppercase(), text.to_uppercase()).unwrap());
        assert_is_bracket(&parse(name, [b"# caf\xe9\n", text.as_bytes()].concat()).unwrap());
    }
}

#[test]
fn numbers_in_text_keep_all_their_digits() {
    for name in LINE_FORMATS {
        let model = parse(name, sample_text(name).replace("0.5", "0.30000000000000004")).unwrap();
        assert!(triangles(&model).iter().flatten().any(|point| point[2] == 0.1 + 0.2), "{name}");
    }
}

#[test]
fn decimal_commas_are_refused_by_name_on_the_right_line() {
    for name in LINE_FORMATS {
        let text = sample_text(name).replace("0.5", "0,5");
        let line = text.lines().position(|line| line.contains(',')).unwrap() + 1;
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let error = parse(name, text.replace('\n', end)).unwrap_err();
            assert!(
                error.starts_with(&format!("{name}: line {line}: \"0,5\" has a comma")),
                "{error}"
            );
        }
    }
}
