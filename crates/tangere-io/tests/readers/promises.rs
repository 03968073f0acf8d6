//! What must hold for any bytes at all. The mutation test and the fuzzer share it.

use tangere_io::{LoadOptions, Model};

/// Low, so that an allocation that gets past the limit stands out.
pub(crate) const MAX_DECODED_BYTES: u64 = 4 << 20;

/// Returns whether the bytes loaded. Panics if the model, or the error, is not as documented.
pub(crate) fn read_and_check(name: &str, bytes: &[u8]) -> bool {
    let mut options = LoadOptions::default();
    options.max_decoded_bytes = MAX_DECODED_BYTES;
    let model = match Model::from_bytes_with(name, bytes, &options) {
        Ok(model) => model,
        Err(error) => {
            let message = error.to_string();
            assert!(message.starts_with(name) && message.len() < 2000, "{message}");
            return false;
        }
    };
    let is_in_range = |point: [f64; 3]| point.iter().all(|value| value.abs() <= f32::MAX.into());
    assert!(!model.parts.is_empty());
    for mesh in &model.meshes {
        let mut is_used = vec![false; mesh.vertices.len()];
        mesh.triangles.as_flattened().iter().for_each(|&corner| is_used[corner as usize] = true);
        assert!(!is_used.is_empty() && !is_used.contains(&false));
        assert!(mesh.vertices.iter().copied().all(is_in_range));
    }
    for part in &model.parts {
        assert!(!part.name.is_empty());
        assert!(is_in_range(part.pose.transform_point(model.meshes[part.mesh].vertices[0])));
    }
    true
}
