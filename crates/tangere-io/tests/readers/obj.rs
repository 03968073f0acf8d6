//! OBJ files as exporters and people write them.

use tangere_io::Model;

use crate::support::{self, area_vector, assert_refused, triangles};

const SQUARE: &str = "o lid\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0.25\nf 1 2 3 4\n";

fn parse(text: impl AsRef<[u8]>) -> Result<Model, String> {
    support::parse("model.OBJ", text)
}

#[test]
fn ways_of_writing_one_face_load_alike() {
    let clean = parse(SQUARE).unwrap();
    assert_eq!(clean.meshes[0].vertices[3], [0.0, 1.0, 0.25]);
    assert_eq!(clean.meshes[0].triangles, [[0, 1, 2], [0, 2, 3]]);
    for variant in [
        format!("4 1\nmtllib x\nvt 0 0\nvn nan 0,5 0\n{SQUARE}l 1 2\np 3"),
        SQUARE.replace("f 1 2", "f 1 \\\n2"),
        SQUARE.replace("f 1 2", "f 1\\ \r\n\\\n2"),
        SQUARE.replace("f 1", "usemtl C:\\paint\\\nf 1"),
        SQUARE.replace("f 1 2 3 4", "f -4/1 -3//1 -2/1/1 -1"),
        SQUARE.replace("0.25", "2.5e-1 1 0 0"),
        SQUARE.replace("0.25", "+.025D+01#note"),
        SQUARE.replace("f 1 2 3 4", "v 9 9 9").replace("o lid", "o lid\nf 1 2 3 4"),
    ] {
        assert_eq!(parse(&variant).as_ref(), Ok(&clean), "{variant}");
    }
}

#[test]
fn names_keep_their_letters_in_every_encoding() {
    let name =
        |line: &[u8]| parse([line, &SQUARE.as_bytes()[5..]].concat()).unwrap().parts.remove(0).name;
    assert_eq!(name("o Geh\u{e4}use".as_bytes()), "Geh\u{e4}use");
    assert_eq!(name(b"o Geh\xe4use"), "Geh\u{e4}use");
    assert_eq!(name(b"o left \\\n  door # of two"), "left door");
}

#[test]
fn parts_are_objects_or_else_groups() {
    let names = |statements: &str| -> Vec<(String, usize)> {
        let text = format!(
            "v 0 0 0\nv 1 0 0\nv 0 1 0\n{}",
            statements.replace('f', "f 1 2 3").replace(';', "\n")
        );
        let Model { parts, meshes, .. } = parse(text).unwrap();
        parts.into_iter().map(|part| (part.name, meshes[part.mesh].triangles.len())).collect()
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
            let areas = triangles(&parse(format!("{vertices}f{face}")).unwrap());
            let areas: Vec<_> = areas.into_iter().map(area_vector).collect();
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
        ("0.25", "1.#INF", "line 5: \"1.#INF\" is not a number"),
        ("v 1 1 0", "v1 1 0", "line 4: a space must follow the \"v\""),
        ("v 1 1 0", "v.5 1 0", "line 4: a space must follow the \"v\""),
        ("v 1 1 0", "V+1 1 0", "line 4: a space must follow the \"V\""),
        ("f 1", "surf 1", "line 6: free-form surfaces are not supported"),
        ("f 1", "l 1", "the file holds no triangles"),
    ] {
        assert_refused("model.OBJ", SQUARE.replace(from, to), message);
    }
}

#[test]
fn a_concave_face_is_cut_alike_at_any_size_and_place() {
    let cut = |scale: f64, shift: f64| {
        let corners = [[2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0], [0.0, 0.0]];
        let vertex =
            |[x, y]: [f64; 2]| format!("v {:e} {shift} {:e}\n", x * scale + shift, y * scale);
        parse(corners.map(vertex).concat() + "f 1 2 3 4 5 6").unwrap().meshes.remove(0).triangles
    };
    for (scale, shift) in [(2f64.powi(-100), 0.0), (2f64.powi(100), 0.0), (1.0, 1e15)] {
        assert_eq!(cut(scale, shift), cut(1.0, 0.0));
    }
}

/// Outlines on a grid have many corners in line, which ear clipping passes over.
#[test]
fn a_prism_over_any_skyline_is_closed_and_has_its_area() {
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut heights = |sign: i32| Vec::from_iter((0..6).map(|_| sign * random.i32(1..4)));
        let (tops, bottoms) = (heights(1), heights(-1));
        let columns = |heights: &[i32]| {
            Vec::from_iter((0..).zip(heights).flat_map(|(x, &y)| [[x, y], [x + 1, y]]))
        };
        let mut outline = columns(&bottoms);
        outline.extend(columns(&tops).into_iter().rev());
        outline.dedup();
        let count = outline.len();
        outline.rotate_left(random.usize(..count));

        let vertices = [1, 0]
            .map(|z| String::from_iter(outline.iter().map(|[x, y]| format!("v {x} {y} {z}\n"))));
        let face = |corners: Vec<usize>| {
            format!("f{}\n", String::from_iter(corners.iter().map(|at| format!(" {}", at + 1))))
        };
        let wall = |at| face(vec![(at + 1) % count, at, count + at, count + (at + 1) % count]);
        let lids = face((0..count).collect()) + &face((count..2 * count).rev().collect());
        let model =
            parse(vertices.concat() + &lids + &String::from_iter((0..count).map(wall))).unwrap();

        let lid =
            Vec::from_iter(triangles(&model)[..count - 2].iter().map(|&one| area_vector(one)[2]));
        let area = tops.iter().sum::<i32>() - bottoms.iter().sum::<i32>();
        assert_eq!(model.to_shape().unwrap().open_edge_count(), Some(0), "seed {seed}");
        assert!(lid.iter().all(|&area| area > 0.0), "seed {seed}");
        assert_eq!(lid.iter().sum::<f64>(), f64::from(area), "seed {seed}");
    }
}

#[test]
fn a_face_that_crosses_itself_keeps_all_its_sides() {
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.u32(4..30);
        let vertices = (0..count).map(|_| format!("v {} {} 0\n", random.u8(..5), random.u8(..5)));
        let corners = String::from_iter((1..=count).map(|corner| format!(" {corner}")));
        let mesh =
            parse(format!("{}f{corners}", String::from_iter(vertices))).unwrap().meshes.remove(0);
        let edges =
            Vec::from_iter(mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]));
        let mut outer =
            Vec::from_iter(edges.iter().copied().filter(|&[a, b]| !edges.contains(&[b, a])));
        outer.sort_unstable();
        assert_eq!(
            outer,
            Vec::from_iter((0..count).map(|at| [at, (at + 1) % count])),
            "seed {seed}"
        );
    }
}
