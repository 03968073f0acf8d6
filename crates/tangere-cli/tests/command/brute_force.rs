//! `check` against testing every pair of parts directly.

use std::path::Path;

use serde_json::{Value, json};
use tangere::{Pose, Shape};
use tangere_io::Model;

use crate::support::{Folder, Outcome, brackets, command_in, data_folder};

/// Each part is a shape of its own, made of its vertices in the world: no instances, no broad phase.
fn every_pair(path: &Path, clearance: f64) -> Vec<Value> {
    let model = Model::load(path).unwrap();
    let shape = |part: &tangere_io::Part| {
        let mesh = &model.meshes[part.mesh];
        let vertices =
            Vec::from_iter(mesh.vertices.iter().map(|&at| part.pose.transform_point(at)));
        let solid = Shape::solid(&vertices, &mesh.triangles);
        solid.or_else(|_| Shape::mesh(&vertices, &mesh.triangles)).unwrap()
    };
    let shapes: Vec<Shape> = model.parts.iter().map(shape).collect();
    let compare = |(a, b): (usize, usize)| {
        let (first, second) = (shapes[a].at(Pose::IDENTITY), shapes[b].at(Pose::IDENTITY));
        let (pairs, distance) = (first.triangle_pairs(&second).len(), first.distance(&second));
        let is_buried = second.contains_point(first.triangle_at(0)?.corners()[0]);
        Some(match pairs {
            1.. => json!([a, b, "intersect", pairs, 0.0]),
            0 if distance == 0.0 && is_buried => json!([a, b, "inside", 0, 0.0]),
            0 if distance == 0.0 => json!([b, a, "inside", 0, 0.0]),
            0 if distance < clearance => json!([a, b, "clearance", 0, distance]),
            0 => return None,
        })
    };
    let pairs = (0..shapes.len()).flat_map(|a| (a + 1..shapes.len()).map(move |b| (a, b)));
    pairs.filter_map(compare).collect()
}

/// Returns the kinds that were found.
fn assert_same_as_every_pair(path: &Path, clearance: f64) -> Vec<Value> {
    let run = |threads| {
        let arguments = format!("check --json --clearance {clearance}");
        Outcome::of(
            command_in(Path::new("."), &arguments).arg(path).env("RAYON_NUM_THREADS", threads),
        )
    };
    let outcome = run("1");
    assert!(outcome.out == run("5").out, "the output depends on the threads");
    let brief = |one: &Value| {
        json!([one["a"], one["b"], one["kind"], one["triangle_pairs"], one["distance"]])
    };
    let found: Vec<Value> =
        outcome.json()["collisions"].as_array().unwrap().iter().map(brief).collect();
    assert_eq!(found, every_pair(path, clearance));
    found.iter().map(|one| one[2].clone()).collect()
}

#[test]
fn a_heap_of_instances_has_the_same_collisions() {
    let mut random = fastrand::Rng::with_seed(7);
    let node = |number: usize| {
        let size = [0.05, 0.5, 0.5, 3.0][number % 4];
        let mut numbers =
            |count, reach: f64| Vec::from_iter((0..count).map(|_| reach * (random.f64() - 0.5)));
        json!({ "mesh": 0, "translation": numbers(3, 9.0), "rotation": numbers(4, 1.0), "scale": numbers(3, 2.0 * size) })
    };
    let folder =
        Folder::with(&[("heap.gltf", &brackets((0..300).map(node).collect()).to_string())]);
    assert!(assert_same_as_every_pair(&folder.path("heap.gltf"), 0.0).len() > 100);
    let kinds = assert_same_as_every_pair(&folder.path("heap.gltf"), 0.3);
    assert!(["intersect", "inside", "clearance"].iter().all(|&kind| kinds.contains(&json!(kind))));
}

#[test]
fn the_engine_has_the_same_collisions() {
    let Some(data) = data_folder() else { return };
    let engine = data.join("formats/glTF/2CylinderEngine-glTF-Binary/2CylinderEngine.glb");
    assert!(assert_same_as_every_pair(&engine, 0.0).len() > 50);
    assert!(assert_same_as_every_pair(&engine, 2.0).contains(&json!("clearance")));
}
