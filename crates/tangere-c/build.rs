//! Gives the shared library the name under which programs look for it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("VENDOR") == "apple" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libtangere.dylib");
    } else if target("OS") == "linux" {
        // The number is that of the binary interface, which only grows, and so it never changes.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libtangere.so.1");
    }
}
