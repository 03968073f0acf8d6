//! Bad input gets an error that names the place, or from a plain query no hit.

use super::support::meshes::Model;
use crate::{Aabb, Error, ErrorKind, Indices, Pose, Ray, Scalar, Shape, Triangle, Vertices, batch};

const BAD: [f64; 4] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 4e38];

#[track_caller]
pub(super) fn assert_error<T: std::fmt::Debug>(
    result: Result<T, Error>,
    kind: ErrorKind,
    index: Option<usize>,
    text: &str,
) {
    let error = result.unwrap_err();
    assert_eq!((error.kind(), error.index()), (kind, index), "{error}");
    assert!(error.to_string().contains(text), "{error}");
}

#[test]
fn constructors_name_the_fault() {
    let cube = Model::cube(1.0);
    for bad in BAD {
        let mut vertices = cube.vertices.clone();
        vertices[5][1] = bad;
        assert_error(
            Shape::mesh(&vertices, &cube.triangles),
            ErrorKind::Number,
            Some(5),
            "vertices[5] has y = ",
        );
        assert_error(
            cube.solid().with_vertices(&vertices),
            ErrorKind::Number,
            Some(5),
            "vertices[5] has y = ",
        );
    }
    let Model { vertices, triangles } = &cube;
    assert_error(
        Shape::solid(&vertices[..7], triangles),
        ErrorKind::Index,
        Some(2),
        "triangle 2 uses vertex 7, but the mesh has 7",
    );
    assert_error(Shape::mesh(vertices, &[]), ErrorKind::Empty, None, "no triangles");
    assert_error(
        Shape::mesh_from_buffers(vertices, &[0_u16, 1, 2, 3]),
        ErrorKind::Length,
        Some(1),
        "4 indices",
    );
    assert_error(
        Shape::mesh_from_buffers(vertices, Indices::NONE),
        ErrorKind::Length,
        Some(2),
        "8 vertices",
    );
    assert_error(
        Shape::solid(vertices, &triangles[1..]),
        ErrorKind::Open,
        Some(0),
        "triangle 0 from vertex 0 to vertex 3 is open (3 open",
    );
    assert_error(
        cube.mesh().with_vertices(&vertices[1..]),
        ErrorKind::Length,
        Some(7),
        "7 new vertices, but the mesh has 8",
    );
}

#[test]
fn buffers_must_fit_their_layout() {
    assert_error(Vertices::from_f32(&[0.0; 6], 2), ErrorKind::Length, None, "stride is 2");
    assert_error(
        Vertices::from_f64(&[0.0; 7], 3),
        ErrorKind::Length,
        Some(2),
        "middle of vertex 2",
    );
    assert_error(
        Vertices::from_bytes(&[0; 48], 2, 16, Scalar::F64),
        ErrorKind::Length,
        None,
        "stride is 16",
    );
    assert_error(
        Vertices::from_bytes(&[0; 47], usize::MAX, 0, Scalar::F32),
        ErrorKind::Length,
        Some(3),
        "hold 3 vertices",
    );
    assert_eq!(Vertices::from_f64(&[0.0; 3], usize::MAX).unwrap().len(), 1);
}

#[test]
fn new_vertices_may_not_open_a_seam() {
    let sphere = Model::sphere([8, 4]);
    let mut torn = sphere.vertices.clone();
    torn[18][0] += 0.5;
    assert_eq!(sphere.solid().with_vertices(&torn).unwrap_err().kind(), ErrorKind::Open);
    // Built while collapsed to a point, all vertices were joined; none stays so by mistake.
    let collapsed = Shape::solid(&vec![[0.0; 3]; torn.len()], &sphere.triangles).unwrap();
    assert!(
        collapsed
            .with_vertices(&sphere.vertices)
            .unwrap()
            .at(Pose::IDENTITY)
            .contains_point([0.1; 3])
    );
    assert_eq!(collapsed.with_vertices(&torn).unwrap_err().kind(), ErrorKind::Open);
}

#[test]
fn batches_name_the_first_bad_item() {
    let near = Triangle::new([0.0, 0.0, 0.0], [1.0, 0.1, 0.2], [0.3, 1.0, 0.4]);
    let far = Triangle::new([0.0, 0.0, 9.0], [1.0, 0.3, 9.2], [0.2, 1.0, 9.1]);
    let (others, mut hits) = (vec![far; 40_001], vec![false; 40_001]);
    for (bad, coordinate) in
        BAD.into_iter().flat_map(|bad| (0..9).map(move |coordinate| (bad, coordinate)))
    {
        let mut corners = vec![near.corners(); hits.len()];
        let index = [70, 30_001, 40_000][coordinate % 3];
        for index in [index, 40_000] {
            corners[index].as_flattened_mut()[coordinate] = bad;
        }
        let triangles: Vec<Triangle> = corners.iter().map(|&corners| corners.into()).collect();
        assert_error(
            batch::triangles_intersect(&triangles, &others, &mut hits),
            ErrorKind::Number,
            Some(index),
            &format!("first[{index}]"),
        );
        let (buffer, vertex) = (Vertices::from(corners.as_flattened()), 3 * index + coordinate / 3);
        assert_error(
            batch::triangle_items_intersect(&far, buffer, &mut hits),
            ErrorKind::Number,
            Some(index),
            &format!("vertex {vertex} of second"),
        );
        assert!(!triangles[index].intersects(&near) && !near.intersects(&triangles[index]));
    }
    assert_error(
        batch::triangles_intersect(&others, &others[1..], &mut hits),
        ErrorKind::Length,
        Some(40_000),
        "second has 40000 items",
    );

    let (aabb, invalid) = (near.bounds(), Aabb::from_corners([0.0; 3], [1.0, f64::NAN, 1.0]));
    let mut boxes = [aabb; 9];
    boxes[5] = invalid;
    assert_error(
        batch::boxes_intersect(&aabb, &boxes, &mut [false; 9]),
        ErrorKind::Number,
        Some(5),
        "second[5]",
    );
    let corners = [[0.0; 3], [1.0; 3], [0.0; 3], [1.0, 1.0, f32::INFINITY]];
    assert_error(
        batch::boxes_intersect(Vertices::from(&corners), &aabb, &mut [false; 2]),
        ErrorKind::Number,
        Some(1),
        "vertex 3 of first",
    );
    assert_error(
        batch::boxes_intersect(&invalid, &[aabb], &mut [false]),
        ErrorKind::Number,
        None,
        "first has",
    );
    let cube = Model::cube(1.0).solid();
    let rays = [Ray::new([0.0; 3], [1.0; 3]), Ray::new([0.0; 3], [0.0; 3])];
    assert_error(
        batch::cast_rays(&cube.at(Pose::IDENTITY), &rays, &mut [None; 2]),
        ErrorKind::Number,
        Some(1),
        "direction of zero",
    );
    assert_error(
        batch::cast_rays(&cube.at(Pose::new([0.0; 3], [0.0; 4])), &rays, &mut [None; 2]),
        ErrorKind::Number,
        None,
        "pose",
    );
}

#[test]
fn plain_queries_on_bad_values_report_nothing() {
    let cube = Model::cube(4.0).solid();
    let (good, ray) = (cube.at(Pose::IDENTITY), Ray::new([0.0; 3], [1.0; 3]));
    let mut transposed = Pose::IDENTITY.to_matrix();
    transposed[3] = 5.0;
    for bad in BAD {
        let point = [0.0, bad, 0.0];
        let poses = [
            Pose::from_translation(point),
            Pose::IDENTITY.with_scale(point),
            Pose::IDENTITY.with_scale([3e38; 3]),
            Pose::from_matrix(transposed),
        ];
        for posed in poses.map(|pose| cube.at(pose)) {
            for (a, b) in [(posed, good), (good, posed)] {
                assert!(
                    !a.intersects(&b)
                        && !a.is_within(&b, f64::INFINITY)
                        && a.triangle_pairs(&b).is_empty()
                );
                assert_eq!((a.distance(&b), a.closest_points(&b)), (f64::INFINITY, None));
            }
            assert!(!posed.bounds().intersects(&good.bounds()));
        }
        for (posed, point) in [(cube.at(poses[0]), [0.0; 3]), (good, point)] {
            assert_eq!(
                (
                    posed.contains_point(point),
                    posed.closest_point(point),
                    posed.signed_distance(point)
                ),
                (false, None, f64::INFINITY)
            );
        }
        for (posed, ray) in [
            (cube.at(poses[1]), ray),
            (good, Ray::new(point, [1.0; 3])),
            (good, Ray::new([0.0; 3], point)),
            (good, ray.with_max_t(f64::NAN)),
        ] {
            assert_eq!(
                (posed.cast_ray(&ray), posed.intersects_ray(&ray), posed.cast_ray_all(&ray)),
                (None, false, vec![])
            );
        }
        let (aabb, triangle) = (
            Aabb::from_points([[0.0; 3], point, [1.0; 3]]).unwrap(),
            Triangle::new([0.0; 3], [1.0; 3], point),
        );
        assert_eq!(
            (aabb.contact(&aabb), aabb.distance(&good.bounds()), aabb.cast_ray(&ray)),
            (None, f64::INFINITY, None)
        );
        assert_eq!(
            (
                triangle.intersection(&triangle),
                triangle.distance(&triangle),
                triangle.cast_ray(&ray)
            ),
            (None, f64::INFINITY, None)
        );
        assert!(
            !triangle.contains_point([0.0; 3]) && !triangle.intersects_segment([0.0; 3], [1.0; 3])
        );
    }
}

#[test]
fn poses_and_rays_can_be_checked_before_a_query() {
    let ball = Shape::sphere(1.0).unwrap();
    let up = Ray::new([0.0; 3], [0.0, 1.0, 0.0]);
    assert_eq!(
        ball.try_at(Pose::IDENTITY).unwrap().cast_ray(&up.checked().unwrap()).unwrap().t,
        1.0
    );
    for bad in BAD {
        let pose = Pose::from_translation([0.0, bad, 0.0]);
        assert_error(ball.try_at(pose), ErrorKind::Number, None, "the pose holds a NaN");
        let ray = Ray::new([0.0, bad, 0.0], [1.0; 3]);
        assert_error(ray.checked(), ErrorKind::Number, None, "the ray has an origin with y = ");
    }
    assert_error(up.with_max_t(-1.0).checked(), ErrorKind::Number, None, "max_t = -1,");
}

#[test]
fn a_body_id_survives_as_a_number() {
    let mut world = crate::World::new();
    let ball = Shape::sphere(1.0).unwrap();
    let removed = world.insert(ball.clone(), Pose::IDENTITY).unwrap();
    world.remove(removed).unwrap();
    let kept = world.insert(ball, Pose::IDENTITY).unwrap();
    let restored = [removed, kept].map(|id| crate::BodyId::from_bits(id.to_bits()));
    assert_eq!(restored, [Some(removed), Some(kept)]);
    let later = world.insert(Shape::sphere(1.0).unwrap(), Pose::IDENTITY).unwrap();
    assert!(removed < kept && kept < later);
    assert!(removed.to_bits() < kept.to_bits() && kept.to_bits() < later.to_bits());
    assert_eq!(crate::BodyId::from_bits(0), None);
}
