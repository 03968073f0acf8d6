//! Yes/no, ray and point queries never allocate. This test has its own binary for its allocator.

use tangere::{Pose, Ray, Shape, World};

#[test]
fn queries_do_not_allocate() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let vertices: Vec<[f64; 3]> =
        (0..200).flat_map(|at| corners.map(|[x, y, z]| [x + f64::from(at), y, z])).collect();
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let triangles: Vec<[u32; 3]> =
        (0..200).flat_map(|at| faces.map(|face| face.map(|corner| 4 * at + corner))).collect();
    let row = Shape::solid(&vertices, &triangles).unwrap();
    let convex = [
        Shape::sphere(0.5),
        Shape::cuboid([1.0; 3]),
        Shape::cone(1.0, 1.0),
        Shape::convex_hull(&corners),
    ]
    .map(Result::unwrap);
    let others = [
        &convex[..],
        &[Shape::compound(&convex.clone().map(|shape| (shape, Pose::IDENTITY))).unwrap()],
    ]
    .concat();
    let counts = allocation_counter::measure(|| {
        let here = row.at(Pose::IDENTITY);
        for (height, touches) in [(1.0, true), (1.5, false)] {
            let above = row.at(Pose::new([0.0, height, 0.0], [1.0, 0.0, 0.0, 9.0]));
            assert_eq!(here.intersects(&above), touches);
            assert!(here.is_within(&above, 0.75));
        }
        assert!(here.intersects(&row.at(Pose::from_translation([0.1; 3]).with_scale([1e-4; 3]))));
        let ray = Ray::new([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
        assert!(here.intersects_ray(&ray) && here.cast_ray(&ray).is_some());
        assert!(here.contains_point([0.1; 3]) && here.signed_distance([0.1; 3]) < 0.0);
        assert!(here.closest_point([5.0; 3]).is_some());
        for shape in &others {
            let other =
                shape.at(Pose::new([0.0; 3], [1.0, 2.0, 3.0, 4.0]).with_scale([1.0, 2.0, 1.0]));
            assert!(
                other.intersects(&here) && other.intersects(&other) && other.is_within(&here, 0.5)
            );
            assert!(other.contains_point([0.0; 3]) && other.closest_point([5.0; 3]).is_some());
            assert!(other.cast_ray(&ray).is_some());
        }
    });
    assert_eq!(counts.count_total, 0);
}

#[test]
fn a_world_stays_the_same_size_over_a_million_inserts_and_removals() {
    let (mut world, ball) = (World::new(), Shape::sphere(0.5).unwrap());
    let place =
        |step: u32| Pose::from_translation([step % 17, step % 13, step % 11].map(f64::from));
    let mut bodies: Vec<_> =
        (0..100).map(|step| world.insert(ball.clone(), place(step)).unwrap()).collect();
    let counts = allocation_counter::measure(|| {
        for step in 0..1_000_000 {
            let newcomer = world.insert(ball.clone(), place(step)).unwrap();
            world
                .remove(std::mem::replace(&mut bodies[step as usize * 7 % 100], newcomer))
                .unwrap();
            // The second half goes without updates.
            if step < 500_000 && step % 50 == 0 {
                world.update();
            }
        }
    });
    assert!(counts.bytes_max < 200_000, "{counts:?}");
}

#[test]
fn a_world_gives_back_the_pairs_of_a_crowded_frame() {
    let (mut world, cube) = (World::new(), Shape::cuboid([1.0; 3]).unwrap());
    let bodies: Vec<_> =
        (0..1000).map(|_| world.insert(cube.clone(), Pose::IDENTITY).unwrap()).collect();
    let counts = allocation_counter::measure(|| {
        for spacing in [0.0, 2.0, 3.0] {
            for (at, &body) in bodies.iter().enumerate() {
                let place = [at as f64 * spacing, 1.0, 0.0];
                world.set_pose(body, Pose::from_translation(place)).unwrap();
            }
            world.update();
            assert_eq!(world.collisions().count(), if spacing == 0.0 { 499_500 } else { 0 });
        }
    });
    assert!(counts.bytes_max > 4_000_000 && counts.bytes_current < 500_000, "{counts:?}");
}
