//! Triangles and meshes that have broken other libraries.

use super::support::meshes::{Model, one_triangle};
use super::support::random::Random;
use super::triangles::assert_pairs;
use super::{assert_close, distance, same_at_each_level};
use crate::{Intersection, Pose, Ray, Triangle};

/// Maps that are exact on small integers, as they scale, turn and carry far away.
fn exact_settings() -> [Pose; 4] {
    [
        Pose::IDENTITY,
        Pose::new([1e9, -1e9, 1e9], [1.0; 4]),
        Pose::new([0.0; 3], [1.0, 0.0, 0.0, 1.0]).with_scale([2_f64.powi(-100); 3]),
        Pose::IDENTITY.with_scale([2_f64.powi(100), -1.0, 1.0]),
    ]
}

/// Similarities, each with its scale and the error that it may add.
pub(super) fn rounded_settings() -> Vec<(Pose, f64, f64)> {
    let mut random = Random::new(30);
    let mut setting = |scale: f64, away: f64| {
        (
            random.rotation().with_scale([scale; 3]).with_translation([away; 3]),
            scale,
            1e-12 * scale + 1e-15 * away,
        )
    };
    vec![
        (Pose::IDENTITY, 1.0, 1e-12),
        setting(1.0, 0.0),
        setting(1e-20, 0.0),
        setting(1e20, 0.0),
        setting(1.0, 1e9),
    ]
}

#[test]
fn reported_triangle_pairs_intersect() {
    let pairs = [
        [[[-2, 1, -1], [1, 1, 2], [-1, -2, 0]], [[-1, 1, -2], [1, 0, 1], [0, -2, 2]]],
        [
            [[76, -24, -40], [45, -48, -18], [102, 30, -65]],
            [[12, -30, -3], [62, -30, -31], [110, 12, -66]],
        ],
    ];
    for pose in exact_settings() {
        let place = |corners: [[i32; 3]; 3]| {
            corners.map(|corner| pose.transform_point(corner.map(f64::from))).into()
        };
        assert_pairs(&pairs.map(|pair| (pair.map(place), true)));
    }
}

#[test]
fn a_nearly_axial_triangle_gives_the_right_segment() {
    let a = Triangle::new(
        [-5.781455993652344, -7.291503906249993, -30.0],
        [-5.781455993652344, -7.291503906250007, 30.0],
        [0.0, -7.291503906249993, -30.0],
    );
    let b = Triangle::new(
        [-5.781455993652344, -7.29150390625, -4.098872661590576],
        [-6.386039733886719, -11.163619995117188, -4.485982418060303],
        [13.468360900878906, -6.142303466796875, -4.028029918670654],
    );
    for shared in [a.intersection(&b), b.intersection(&a)] {
        let Some(Intersection::Segment([start, end])) = shared else { panic!("{shared:?}") };
        assert_close(
            distance(start, [-5.781455993652328, -7.29150390625, -4.098872661590576]),
            0.0,
            1e-9,
        );
        assert_close(
            distance(end, [-2.495039045841784, -7.29150390625, -4.106463334691069]),
            0.0,
            1e-9,
        );
    }
}

#[test]
fn distances_to_collapsed_triangles_and_between_spheres() {
    let (cube, speck) = (Model::cube(1.0).mesh(), one_triangle(&[[5.0, 0.0, 0.0]; 3].into()));
    let needle = one_triangle(&Triangle::new(
        [2.277, -7.9, 16.318],
        [-0.57, -8.1, 16.607],
        [-0.57, -8.1, 16.607],
    ));
    let sphere = Model::sphere([32, 16]).mesh();
    for (pose, scale, error) in rounded_settings() {
        let beside = pose * Pose::from_translation([3.0, 0.0, 0.0]);
        for (a, b, expected) in
            [(cube.at(pose), speck.at(pose), 4.5), (sphere.at(pose), sphere.at(beside), 1.0)]
        {
            assert!(!a.intersects(&b));
            assert_close(a.distance(&b), expected * scale, error);
            assert_close(b.distance(&a), expected * scale, error);
        }
        let closest =
            needle.at(pose).closest_point(pose.transform_point([1.1, -7.9, 16.588])).unwrap();
        assert_close(closest.distance, 0.17147937 * scale, 1e-8 * scale + error);
    }
}

#[test]
fn a_ray_hits_the_edge_that_it_grazes() {
    let triangle = Triangle::new(
        [-1.3836679458618164, -4.480311870574951, 10.0],
        [3.9273109436035156, 5.897944450378418, 8.0],
        [-1.3836679458618164, -4.480311870574951, 8.0],
    );
    let ray = Ray::new(
        [-0.028221702575683627, -2.5058889150619503, 8.0],
        [-0.16852837373762, 0.9856968028990217, 0.0],
    );
    for hit in [triangle.cast_ray(&ray), one_triangle(&triangle).at(Pose::IDENTITY).cast_ray(&ray)]
    {
        assert_close(hit.unwrap().t, 0.5127472135988, 1e-12);
    }
}

pub(super) fn assert_no_ray_leaks(model: &Model, inside: [f64; 3]) {
    let solid = model.solid();
    for (pose, ..) in rounded_settings() {
        let (posed, origin) = (solid.at(pose), pose.transform_point(inside));
        assert!(posed.signed_distance(origin) < 0.0);
        same_at_each_level(|| {
            for [a, b, c] in
                (0..).map_while(|id| posed.triangle_at(id)).map(|triangle| triangle.corners())
            {
                for [p, q] in [[a, a], [b, b], [c, c], [a, b], [b, c], [c, a]] {
                    let ray = Ray::new(
                        origin,
                        [0, 1, 2].map(|axis| (p[axis] + q[axis]) / 2.0 - origin[axis]),
                    );
                    assert!(posed.cast_ray(&ray).is_some(), "{ray:?}");
                }
            }
        });
    }
}

#[test]
fn no_ray_leaks_from_a_sphere() {
    assert_no_ray_leaks(&Model::sphere([40, 20]), [0.0; 3]);
}

#[test]
fn cavities_are_outside_and_overlaps_inside() {
    let hollow = Model::cube(1.0).with(Model::cube(0.1).inside_out()).solid();
    let twins =
        Model::cube(1.0).with(Model::cube(1.0).moved(Pose::from_translation([0.25; 3]))).solid();
    let grain = Model::cube(0.01).mesh();
    for (pose, scale, error) in rounded_settings() {
        for (solid, point, inside) in
            [(&hollow, [0.0; 3], false), (&hollow, [0.2, 0.0, 0.0], true), (&twins, [0.1; 3], true)]
        {
            let (solid, grain) = (solid.at(pose), grain.at(pose * Pose::from_translation(point)));
            assert_eq!(solid.contains_point(pose.transform_point(point)), inside);
            assert_eq!(
                [solid.intersects(&grain), grain.intersects(&solid), grain.distance(&solid) == 0.0],
                [inside; 3]
            );
            assert_eq!(solid.triangle_pairs(&grain), [[0; 2]; 0]);
        }
        assert_close(
            hollow.at(pose).signed_distance(pose.transform_point([0.2, 0.0, 0.0])),
            -0.15 * scale,
            error,
        );
    }
}

#[test]
fn one_buried_piece_of_many_is_found() {
    let piece = |x: u32| Model::cube(0.1).moved(Pose::from_translation([f64::from(x), 0.0, 0.0]));
    let (row, cube) =
        ((0..100).map(piece).fold(Model::default(), Model::with).mesh(), Model::cube(0.5).solid());
    let around = |x: f64| {
        row.at(Pose::IDENTITY)
            .closest_points(&cube.at(Pose::from_translation([x, 0.0, 0.0])))
            .unwrap()
    };
    assert_eq!((around(77.0).distance, around(77.0).triangles), (0.0, [Some(77 * 12), None]));
    assert_close(around(77.5).distance, 0.2, 1e-12);
}

#[test]
fn lines_through_vertices_and_edges_are_counted_once() {
    let corners = [[2, 0, 0], [-2, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 2], [0, 0, -2]];
    let face = |signs: u32| {
        let [x, y, z] = [signs & 1, 2 + (signs >> 1 & 1), 4 + (signs >> 2)];
        if signs.count_ones().is_multiple_of(2) { [x, y, z] } else { [z, y, x] }
    };
    let octahedron = Model {
        vertices: corners.map(|corner| corner.map(f64::from)).into(),
        triangles: (0..8).map(face).collect(),
    };
    let (octahedron, cube) = (octahedron.solid(), Model::cube(2.0).solid());
    for pose in exact_settings() {
        for at in 0..11 * 11 * 11 {
            let point = [at % 11, at / 11 % 11, at / 121].map(|step| f64::from(step - 5) / 2.0);
            let [x, y, z] = point.map(f64::abs);
            let found = same_at_each_level(|| {
                [&octahedron, &cube]
                    .map(|solid| solid.at(pose).contains_point(pose.transform_point(point)))
            });
            assert_eq!(found, [x + y + z <= 2.0, x.max(y).max(z) <= 1.0], "{point:?}");
        }
    }
}

#[test]
fn a_million_identical_triangles_build_and_answer() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let pile = Model { vertices: corners.into(), triangles: vec![[0, 1, 2]; 1_000_000] }.mesh();
    let hit =
        pile.at(Pose::IDENTITY).cast_ray(&Ray::new([0.25, 0.25, 2.0], [0.0, 0.0, -1.0])).unwrap();
    assert_eq!((hit.t, hit.triangle), (2.0, Some(0)));
    assert!(pile.at(Pose::IDENTITY).intersects(&pile.at(Pose::IDENTITY)));
}

#[test]
fn exponentially_growing_triangles_build_and_answer() {
    for count in [250, 200_000] {
        let sizes: Vec<f64> = (0..count)
            .map(|step| 1e-40 * 1e78_f64.powf(f64::from(step) / f64::from(count)))
            .collect();
        let mut next = sizes.iter();
        let mesh = Model::soup(count, || {
            next.next().map(|&s| [[s, 0.0, 0.0], [s, s, 0.0], [s, 0.0, s]]).unwrap()
        })
        .mesh();
        let all = mesh.at(Pose::IDENTITY).cast_ray_all(&Ray::new([0.0; 3], [1.0, 0.0, 0.0]));
        assert!(all.iter().map(|hit| hit.t).eq(sizes.iter().copied()));
        assert_eq!(mesh.at(Pose::IDENTITY).closest_point([0.0; 3]).unwrap().triangle, Some(0));
        assert!(mesh.at(Pose::IDENTITY).intersects(&mesh.at(Pose::IDENTITY)));
    }
}

#[test]
fn a_ray_that_ends_on_a_surface_hits_it() {
    let mut random = Random::new(31);
    for _ in 0..500 {
        let [near, far] = [(); 2].map(|()| random.between(0.1, 3.0));
        let floor =
            one_triangle(&Triangle::new([-near, 0.0, -near], [far, 0.0, -near], [0.0, 0.0, far]));
        let t_within = |max_t| {
            floor
                .at(Pose::IDENTITY)
                .cast_ray(&Ray::new([0.0, 7.0, 0.0], [0.0, -1.0, 0.0]).with_max_t(max_t))
                .map(|hit| hit.t)
        };
        assert!(t_within(7.0).is_some_and(|t| t <= 7.0) && t_within(7_f64.next_down()).is_none());
    }
}

#[test]
fn a_ray_from_inside_overlapping_shells_hits_where_it_leaves() {
    let twins = Model::cube(1.0)
        .with(Model::cube(1.0).moved(Pose::from_translation([0.6, 0.1, 0.1])))
        .solid();
    let (twins, ray) = (twins.at(Pose::IDENTITY), Ray::new([-0.2, 0.0, 0.05], [1.0, 0.0, 0.0]));
    assert_close(twins.cast_ray(&ray).unwrap().t, 1.3, 1e-12);
    assert!(!twins.intersects_ray(&ray.with_max_t(1.0)) && twins.intersects_ray(&ray));
}

#[test]
fn all_but_flat_poses_hide_no_triangle() {
    let sheet = one_triangle(&Triangle::new([0.0; 3], [0.0, 0.0, 2.0], [0.0, 2.0, -1.0]));
    let pose = Pose::new([0.0; 3], [2.0, 0.0, 1.0, 1.0]).with_scale([1.0, 1e-21, 1.0]);
    assert_eq!(
        sheet.at(pose).cast_ray(&Ray::new([-2.0, -2.0, 0.0], [2.0, 2.0, 0.0])).map(|hit| hit.t),
        Some(1.0)
    );

    let mut specks = (0..8)
        .map(|step| 2e-8 + f64::from(step) * 1e-9)
        .map(|x| [[x, -x / 10.0, 0.0], [-x / 10.0, x, 0.0], [x, x, 0.0]]);
    let mesh = Model::soup(9, || {
        specks.next().unwrap_or([[1e-9, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]])
    })
    .mesh();
    assert_eq!(
        mesh.at(Pose::IDENTITY.with_scale([1.0, 1.0, 6e-23]))
            .closest_point([0.0, 0.0, 3e-8])
            .unwrap()
            .triangle,
        Some(8)
    );
}

#[test]
fn distant_meshes_and_points_keep_their_accuracy() {
    let (sphere, floor) =
        (Model::sphere([64, 32]).mesh(), Triangle::new([0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]));
    for away in [1e2, 1e4, 1e6, 1e9] {
        assert_close(
            sphere
                .at(Pose::IDENTITY)
                .distance(&sphere.at(Pose::from_translation([away, 0.0, 0.0]))),
            away - 2.0,
            1e-15 * away,
        );
        assert_eq!(floor.closest_point([0.25, away, 1e-8]).unwrap().point, [0.25, 0.0, 1e-8]);
    }
}

#[test]
fn a_polygon_that_is_all_but_square_to_an_axis_stays_in_order() {
    let x = |steps: f64| 1.0 + steps * f64::EPSILON;
    let a = Triangle::new([x(-2.0), 4.0, 6.0], [x(5.0), 6.0, 1.0], [1.0; 3]);
    let shared = a
        .intersection(&Triangle::new([x(-5.0), 2.0, 7.0], [x(1.0), 3.0, 2.0], [x(1.0), 1.0, 0.0]))
        .unwrap();
    let corner = |at: usize| shared.points()[at % shared.points().len()];
    let turn =
        |[a, b, c]: [[f64; 3]; 3]| (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1]);
    assert!(
        (0..5).all(|at| turn([corner(at), corner(at + 1), corner(at + 2)]) > 0.0),
        "{shared:?}"
    );
}

#[test]
fn a_speck_nearby_does_not_hide_the_triangle_that_a_point_is_on() {
    for step in (1..50).map(f64::from) {
        // The three corners add up to zero exactly, so the origin is on the first triangle.
        let (a, b) = ([18.0, 8.0 - step, step - 26.0], [-7.0, 5.0 + step, 2.0 - step]);
        let corners =
            [a, b, [-11.0, -13.0, 24.0], [1e-20, 0.0, 0.0], [2e-20, 0.0, 0.0], [1e-20, 1e-20, 0.0]];
        let mesh = crate::Shape::mesh(&corners, &[[0, 1, 2], [3, 4, 5]]).unwrap();
        assert_eq!(mesh.at(Pose::IDENTITY).closest_point([0.0; 3]).unwrap().distance, 0.0);
    }
}
