//! What scripts rely on. Things may be added here, but nothing may be changed or taken out.

use serde_json::{Value, json};

use crate::support::{Outcome, command_in, cube, samples, tangere};

const MANUAL: &str = include_str!("../../../../docs/cli.md");

const INFO_FLAGS: &[&str] = &["--json", "--buffers <FOLDER>"];
const CHECK_FLAGS: &[&str] = &[
    "--clearance <D>",
    "--self",
    "--report <OUT.html>",
    "--json",
    "--buffers <FOLDER>",
    "--only <PATTERN>",
    "--ignore <PATTERN>",
    "--between-files",
    "--translate <X,Y,Z>",
    "--rotate <X,Y,Z>",
    "--scale <S|X,Y,Z>",
];

#[test]
fn the_flags_are_these_and_the_manual_has_them() {
    for (command, flags) in [("info", INFO_FLAGS), ("check", CHECK_FLAGS)] {
        let help = tangere("", &format!("{command} --help")).out;
        let lines = help.lines().map(str::trim).filter(|line| line.starts_with("--"));
        assert_eq!(Vec::from_iter(lines.filter_map(|line| line.split("  ").next())), flags);
        assert!(help.contains("Examples:\n  tangere "), "{help}");
        for flag in flags.iter().filter_map(|flag| flag.split(' ').next()) {
            assert!(MANUAL.contains(&format!("| `{flag}")), "{flag}");
        }
    }
}

#[test]
fn the_json_is_this_and_the_manual_has_its_keys() {
    let model = cube("a", [0.0; 3], 1.0) + &cube("b", [1.0; 3], 1.0);
    let span = |low: f64, high: f64| json!([[low, low, low], [high, high, high]]);
    let mut parts = [("a", 0.0), ("b", 1.0)].map(|(name, low)| {
        json!({ "name": name, "file": "model.obj", "triangles": 12, "area": 6.0, "bounds": span(low, low + 1.0), "closed": true })
    });
    let collision = json!({
        "a": 0, "b": 1, "kind": "intersect", "triangle_pairs": 36, "distance": 0.0,
        "points": span(1.0, 1.0), "bounds": span(1.0, 1.0),
    });
    let check = json!({ "parts": parts, "collisions": [collision] });
    assert_eq!(tangere(&model, "check model.obj --json").json(), check);

    for part in &mut parts {
        (part["open_edges"], part["zero_area_triangles"]) = (json!(0), json!(0));
    }
    let info = json!({ "triangles": 24, "area": 12.0, "bounds": span(0.0, 2.0), "parts": parts });
    assert_eq!(tangere(&model, "info model.obj --json").json(), info);

    for key in [&check, &collision, &info, &parts[0]]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|object| object.keys())
    {
        assert!(MANUAL.contains(&format!("\"{key}\"")), "{key}");
    }
}

#[test]
fn the_exit_statuses_are_these() {
    let model = cube("a", [0.0; 3], 1.0);
    for (arguments, status) in [
        ("--help", 0),
        ("--version", 0),
        ("info model.obj", 0),
        ("check model.obj", 0),
        ("check model.obj model.obj", 1),
        ("check absent.obj", 2),
        ("check model.obj --unknown", 2),
        ("check", 2),
    ] {
        assert_eq!(tangere(&model, arguments).status, status, "{arguments}");
    }
}

#[test]
fn the_manual_shows_what_its_examples_print() {
    let manual = MANUAL.replace("\r\n", "\n");
    let blocks = manual.split("```console").skip(1).filter_map(|rest| rest.split("\n```").next());
    let examples: Vec<&str> =
        blocks.flat_map(|block| block.split("\n$ tangere ").skip(1)).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        let (arguments, expected) = example.split_once('\n').unwrap();
        let outcome = Outcome::of(&mut command_in(&samples(), &arguments.replace('\'', "")));
        assert_eq!(outcome.out.trim_end(), expected.trim_end(), "{}", outcome.error);
    }
}
