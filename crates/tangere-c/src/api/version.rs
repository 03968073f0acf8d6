//! The library's version.

/// The version of this header: major * 1000000 + minor * 1000 + patch.
pub const TANGERE_VERSION: u32 = 1000;

/// The version of the library, in the form of TANGERE_VERSION. A program works with any library
/// that is at least as new as its header.
#[unsafe(no_mangle)]
pub extern "C" fn tangere_version() -> u32 {
    TANGERE_VERSION
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_packages() {
        let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
        assert_eq!(super::tangere_version(), parts.fold(0, |version, part| version * 1000 + part));
    }
}
