//! Constants that Rust and the shaders both use are declared once, here in Rust. The build hands them to the shaders.

/// Declares each constant for Rust, and lists them all for the shaders.
macro_rules! shared_constants {
    ($($(#[$comment:meta])* $name:ident: $kind:ty = $value:expr;)*) => {
        $($(#[$comment])* pub const $name: $kind = $value;)*

        /// The same constants, as WGSL declarations.
        #[allow(dead_code, reason = "`build.rs` calls it")]
        pub fn wgsl() -> String {
            let wgsl_type = |rust: &'static str| if rust == "f64" { "f32" } else { rust };
            [$(format!("const {}: {} = {:?};\n", stringify!($name), wgsl_type(stringify!($kind)), $name)),*].concat()
        }
    };
}
pub(crate) use shared_constants;
