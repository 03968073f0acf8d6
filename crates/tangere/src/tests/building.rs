//! Hulls, fitted shapes, heightfields and compounds, and what their constructors refuse.

use super::bad_input::assert_error;
use super::support::meshes::Model;
use super::support::random::Random;
use super::{assert_close, distance, same_at_each_level};
use crate::math::Vec3;
use crate::{ErrorKind, Pose, Ray, Shape};

#[test]
fn a_hull_keeps_only_its_corners() {
    let lattice =
        (0..125).map(|at| [at % 5, at / 5 % 5, at / 25].map(|step| f64::from(step - 2) * 25.0));
    let mut random = Random::new(50);
    for scale in [1.0, 2_f64.powi(-140), 2_f64.powi(100)] {
        let mut points: Vec<_> =
            lattice.clone().chain(lattice.clone()).map(|point| point.map(|v| v * scale)).collect();
        for at in 1..points.len() {
            points.swap(at, random.below(at));
        }
        let count = |keep: fn(&[f64; 3]) -> bool| {
            Shape::convex_hull(&points.iter().copied().filter(keep).collect::<Vec<_>>())
                .unwrap()
                .corners()
                .len()
        };
        assert_eq!(
            [
                count(|_| true),
                count(|p| p[0] == p[1]),
                count(|p| p[0] == p[1] && p[1] == p[2]),
                count(|&p| p == [0.0; 3])
            ],
            [8, 4, 2, 1]
        );
    }
    let square =
        Shape::convex_hull(&lattice.filter(|point| point[1] == 0.0).collect::<Vec<_>>()).unwrap();
    assert_close(square.at(Pose::IDENTITY).signed_distance([53.0, -4.0, 0.0]), 5.0, 1e-12);
}

#[test]
fn a_hull_reaches_as_far_as_its_points() {
    let mut random = Random::new(51);
    for case in 0..400 {
        let points: Vec<[f64; 3]> = match case % 40 {
            0 => (0..2000)
                .filter_map(|_| Vec3::of(random.point(1.0)).unit())
                .map(Vec3::array)
                .collect(),
            _ => random.awkward_points::<30>().into(),
        };
        let (hull, pose) = (Shape::convex_hull(&points).unwrap(), random.rotation());
        let expected =
            crate::Aabb::from_points(points.iter().map(|&point| pose.transform_point(point)))
                .unwrap();
        let (bounds, size) = (
            same_at_each_level(|| hull.at(pose).bounds()),
            distance(expected.min(), expected.max()) + distance(expected.center(), [0.0; 3]),
        );
        assert_close(
            distance(bounds.min(), expected.min()) + distance(bounds.max(), expected.max()),
            0.0,
            1e-14 * size,
        );
        assert!(hull.corners().iter().all(|corner| points.contains(corner)));
        assert!(
            points
                .iter()
                .take(30)
                .all(|&point| hull.at(Pose::IDENTITY).signed_distance(point) <= 1e-12 * size)
        );
    }
}

#[test]
fn fitted_shapes_recover_what_was_sampled() {
    let mut random = Random::new(52);
    for _ in 0..40 {
        let pose = random.rotation().with_translation(random.point(10.0));
        let brick = Model::cube(1.0).moved(pose.with_scale([1.0, 2.0, 5.0])).vertices;
        let fitted = Shape::fit_cuboid(&brick).unwrap().corners();
        assert!(brick.iter().all(|&corner| fitted.iter().any(|&own| distance(own, corner) < 1e-9)));
        let ball = Shape::fit_sphere(&brick).unwrap();
        assert_close(
            ball.at(Pose::IDENTITY).signed_distance(pose.translation()),
            -30_f64.sqrt() / 2.0,
            1e-9,
        );
        let capsule = Shape::fit_capsule(&brick).unwrap();
        assert_close(
            capsule.at(Pose::IDENTITY).signed_distance(pose.translation()),
            -5_f64.sqrt() / 2.0,
            1e-9,
        );

        let cloud: Vec<_> = if random.below(2) == 0 {
            (0..50).map(|_| random.point(1.0)).collect()
        } else {
            (0..1 + random.below(5)).map(|_| random.lattice_point(1)).collect()
        };
        for shape in
            [Shape::fit_cuboid(&cloud), Shape::fit_sphere(&cloud), Shape::fit_capsule(&cloud)]
                .map(Result::unwrap)
        {
            let furthest = cloud
                .iter()
                .map(|&point| shape.at(Pose::IDENTITY).signed_distance(point))
                .fold(f64::NEG_INFINITY, f64::max);
            assert_close(furthest, 0.0, 1e-9);
        }
    }
}

#[test]
fn a_heightfield_answers_as_the_mesh_of_its_triangles() {
    let mut random = Random::new(53);
    for _ in 0..60 {
        let counts = [2 + random.below(8), 2 + random.below(8)];
        let heights: Vec<f32> =
            (0..counts[0] * counts[1]).map(|_| random.pick(&[0.0, 0.0, 0.25, -0.5])).collect();
        let holes: Vec<bool> = (0..(counts[0] - 1) * (counts[1] - 1))
            .map(|cell| cell > 0 && random.below(3) == 0)
            .collect();
        let field = Shape::heightfield_with_holes(&heights, counts, [4.0, 2.0], &holes).unwrap();
        assert_eq!(field.triangle_at(0).unwrap().corners()[0], [-2.0, f64::from(heights[0]), -1.0]);
        let ids: Vec<u32> = (0..field.triangle_count() as u32)
            .filter(|&id| field.triangle_at(id).is_some())
            .collect();
        assert!(ids.iter().all(|&id| !holes[id as usize / 2]
            && field.triangle_at(id).unwrap().normal().unwrap()[1] > 0.0));
        let mut next = ids.iter();
        let mesh = Model::soup(ids.len() as u32, || {
            field.triangle_at(*next.next().unwrap()).unwrap().corners()
        })
        .mesh();
        let (pose, other) = (random.pose(1.0), Model::sphere([6, 4]).solid());
        let (field, mesh, other) = (field.at(pose), mesh.at(pose), other.at(random.pose(1.0)));
        assert_eq!(
            field.triangle_pairs(&other),
            mesh.triangle_pairs(&other)
                .iter()
                .map(|&[a, b]| [ids[a as usize], b])
                .collect::<Vec<_>>()
        );
        assert_eq!(
            (field.distance(&other), field.bounds()),
            (mesh.distance(&other), mesh.bounds())
        );
        for _ in 0..30 {
            let ray = Ray::new(random.lattice_point(2), random.lattice_point(1));
            let hits = |shape: &crate::Posed| {
                shape.cast_ray_all(&ray).iter().map(|hit| hit.t).collect::<Vec<_>>()
            };
            assert_eq!(
                (hits(&field), field.signed_distance(ray.origin())),
                (hits(&mesh), mesh.signed_distance(ray.origin()))
            );
            assert_eq!(field.cast_ray(&ray).map(|hit| hit.t), hits(&mesh).first().copied());
        }
    }
}

#[test]
fn constructors_name_the_argument() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let refusals = [
            (Shape::sphere(bad), "radius"),
            (Shape::cuboid([1.0, bad, 1.0]), "size"),
            (Shape::capsule(bad, 1.0), "radius"),
            (Shape::cylinder(1.0, bad), "height"),
            (Shape::cone(bad, 1.0), "radius"),
            (Shape::sphere(1.0).unwrap().rounded(bad), "radius"),
            (Shape::heightfield(&[0.0; 4], [2, 2], [bad, 1.0]), "size"),
            (Shape::capsule(1.0, 1.9), "height"),
            (Shape::half_space([0.0; 3]), "normal"),
            (Shape::segment([0.0; 3], [0.0, bad * 1e39, 0.0]), "end"),
        ];
        for (result, argument) in refusals {
            let error = result.unwrap_err();
            assert!(
                error.kind() == ErrorKind::Number
                    && error.argument() == argument
                    && error.to_string().starts_with(argument),
                "{error}"
            );
        }
    }
    assert_error(Shape::convex_hull(&[]), ErrorKind::Empty, None, "no vertices");
    assert_error(
        Shape::fit_sphere(&[[0.0; 3], [f64::NAN; 3]]),
        ErrorKind::Number,
        Some(1),
        "vertices[1]",
    );
    assert_error(
        Shape::heightfield(&[0.0; 5], [2, 2], [1.0; 2]),
        ErrorKind::Length,
        None,
        "5 heights",
    );
    assert_error(
        Shape::heightfield(&[0.0, 0.0, f32::NAN, 0.0], [2, 2], [1.0; 2]),
        ErrorKind::Number,
        Some(2),
        "heights[2]",
    );
    assert_error(
        Shape::heightfield_with_holes(&[0.0; 4], [2, 2], [1.0; 2], &[true]),
        ErrorKind::Empty,
        None,
        "every cell",
    );
    assert_error(Model::cube(1.0).mesh().rounded(1.0), ErrorKind::Shape, None, "this is a mesh");
    assert_error(
        Shape::sphere(1.0).unwrap().with_vertices(&[[0.0; 3]]),
        ErrorKind::Shape,
        None,
        "this is a sphere",
    );
}

#[test]
fn compounds_have_stated_limits() {
    let ball = Shape::sphere(1.0).unwrap();
    let nest = |shape: Shape, copies: usize| {
        Shape::compound(&vec![(shape, Pose::from_translation([1.0, 0.0, 0.0])); copies])
    };
    let deepest = (0..32).try_fold(ball.clone(), |shape, _| nest(shape, 1)).unwrap();
    assert_eq!(deepest.at(Pose::IDENTITY).signed_distance([0.0; 3]), 31.0);
    assert_error(
        nest(deepest, 1),
        ErrorKind::Limit,
        Some(0),
        "parts[0] nests compounds past the limit of 32",
    );
    assert_error(
        nest(nest(ball.clone(), 4096).unwrap(), 1025),
        ErrorKind::Limit,
        Some(1024),
        "4194304 pieces",
    );
    assert_error(Shape::compound(&[]), ErrorKind::Empty, None, "at least one");
    assert_error(
        Shape::compound(&[(ball, Pose::new([0.0; 3], [0.0; 4]))]),
        ErrorKind::Number,
        Some(0),
        "parts[0] has a pose",
    );
}

#[test]
fn edges_join_the_corners_of_flat_sided_shapes() {
    let cuboid = Shape::cuboid([1.0, 2.0, 4.0]).unwrap();
    let square = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 4.0, 0.0], [3.0, 4.0, 0.0]];
    let cases = [
        (Shape::convex_hull(&cuboid.corners()).unwrap(), 12, 28.0),
        (cuboid, 12, 28.0),
        (Shape::convex_hull(&square).unwrap(), 4, 14.0),
        (Shape::convex_hull(&square[..3]).unwrap(), 3, 12.0),
        (Shape::capsule(1.0, 5.0).unwrap(), 1, 3.0),
        (Shape::sphere(1.0).unwrap(), 0, 0.0),
        (Shape::cone(1.0, 1.0).unwrap(), 0, 0.0),
    ];
    for (shape, count, total) in cases {
        let (corners, edges) = (shape.corners(), shape.edges());
        let length = |ends: &[u32; 2]| {
            let [a, b] = ends.map(|end| corners[end as usize]);
            (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f64>().sqrt()
        };
        assert_eq!(
            (edges.len(), edges.iter().map(length).sum::<f64>()),
            (count, total),
            "{shape:?}"
        );
        assert!(edges.is_sorted() && edges.iter().all(|[a, b]| a < b));
    }
}
