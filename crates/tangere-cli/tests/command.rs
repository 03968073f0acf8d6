//! The command, run as a user runs it.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

struct Outcome {
    status: i32,
    out: String,
    error: String,
}

/// Runs the command in a folder that holds `model.obj`.
fn tangere(model: &str, arguments: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.obj"), model).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_tangere"))
        .args(arguments)
        .current_dir(&folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        error: text(output.stderr),
    }
}

fn collisions(model: &str, flags: &[&str]) -> (i32, Value) {
    let outcome = tangere(model, &[&["check", "model.obj", "--json"], flags].concat());
    (outcome.status, serde_json::from_str::<Value>(&outcome.out).unwrap()["collisions"].take())
}

fn cube(name: &str, [x, y, z]: [f64; 3], size: f64) -> String {
    let offset = |corner: u32, bit: u32| f64::from(corner >> bit & 1) * size;
    let vertices: String = (0..8)
        .map(|c| format!("v {} {} {}\n", x + offset(c, 0), y + offset(c, 1), z + offset(c, 2)))
        .collect();
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let faces: String = faces
        .iter()
        .map(|[a, b, c, d]| format!("f {} {} {} {}\n", a - 8, b - 8, c - 8, d - 8))
        .collect();
    format!("o {name}\n{vertices}{faces}")
}

#[test]
fn info_gives_counts_area_and_bounds() {
    let outcome = tangere(
        &(cube("a", [0.0; 3], 1.0) + &cube("b", [3.0, 0.0, 0.0], 2.0)),
        &["info", "model.obj", "--json"],
    );
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    assert_eq!(outcome.status, 0);
    assert_eq!([&report["triangles"], &report["area"]], [&json!(24), &json!(30.0)]);
    assert_eq!(report["bounds"], json!([[0.0, 0.0, 0.0], [5.0, 2.0, 2.0]]));
    assert_eq!(
        [&report["parts"][1]["name"], &report["parts"][1]["closed"]],
        [&json!("b"), &json!(true)]
    );
}

#[test]
fn check_tells_each_kind_of_collision() {
    let with = |corner, size| cube("big", [0.0; 3], 4.0) + &cube("small", corner, size);
    let summary = |(status, found): (i32, Value)| {
        assert_eq!((status, found.as_array().unwrap().len()), (1, 1));
        json!([found[0]["kind"], found[0]["a"], found[0]["b"], found[0]["distance"]])
    };
    assert_eq!(summary(collisions(&with([4.0; 3], 1.0), &[])), json!(["intersect", 0, 1, 0.0]));
    assert_eq!(summary(collisions(&with([1.0; 3], 1.0), &[])), json!(["inside", 1, 0, 0.0]));
    let apart = with([4.5, 0.0, 0.0], 1.0);
    assert_eq!(
        summary(collisions(&apart, &["--clearance", "0.6"])),
        json!(["clearance", 0, 1, 0.5])
    );
    assert_eq!(collisions(&apart, &["--clearance", "0.5"]), (0, json!([])));
    let one_part = cube("both", [0.0; 3], 2.0) + &cube("both", [1.0; 3], 2.0);
    assert_eq!(collisions(&one_part, &[]), (0, json!([])));
    assert_eq!(summary(collisions(&one_part, &["--self"])), json!(["self", 0, 0, 0.0]));
}

#[test]
fn errors_exit_with_2_and_name_the_cause() {
    for (model, arguments, message) in [
        ("", &["info", "absent.obj"][..], "absent.obj: "),
        ("", &["info", "model.xyz"], "model.xyz: the format is not supported"),
        ("", &["check", "model.obj"], "model.obj: the file holds no triangles"),
        ("\nv 0 0 x", &["check", "model.obj"], "model.obj: line 2: \"x\" is not a number"),
        ("", &["check", "model.obj", "--clearance", "-1"], "zero or more"),
    ] {
        let outcome = tangere(model, arguments);
        assert_eq!((outcome.status, outcome.out.as_str()), (2, ""));
        assert!(outcome.error.contains(message), "{}", outcome.error);
    }
}

#[test]
fn names_stay_text() {
    let name = "a\u{1b}[2J\"b";
    let model = cube(name, [0.0; 3], 1.0);
    assert!(tangere(&model, &["info", "model.obj"]).out.contains("a\\u{1b}[2J\"b"));
    let report: Value =
        serde_json::from_str(&tangere(&model, &["info", "model.obj", "--json"]).out).unwrap();
    assert_eq!(report["parts"][0]["name"], name);
}

#[test]
fn the_built_in_scene_finds_collisions() {
    let outcome = tangere("", &[]);
    assert_eq!(outcome.status, 0);
    assert!(
        outcome.out.contains("hits knot")
            && outcome.out.contains("The character ends at (2.54, -6.09, 0)")
            && outcome.out.contains("a frame"),
        "{}",
        outcome.out
    );
}

#[test]
fn the_robot_hits_its_surroundings() {
    let Some(meshes) =
        std::env::var_os("TANGERE_DATA").map(|data| PathBuf::from(data).join("meshes"))
    else {
        return eprintln!("skipped: TANGERE_DATA is not set");
    };
    let [env, rob] = ["env.obj", "rob.obj"].map(|name| meshes.join(name).display().to_string());
    let outcome = tangere("", &["check", &env, &rob]);
    assert_eq!(outcome.status, 1);
    assert!(
        outcome.out.contains("intersects") && outcome.out.contains("1 collision among 2 parts"),
        "{}",
        outcome.out
    );
}
