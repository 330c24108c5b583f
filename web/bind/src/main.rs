//! `jostle-bind MODULE.wasm FOLDER` does what the `wasm-bindgen` program would, which takes five times as long to build.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: jostle-bind MODULE.wasm FOLDER".into()) };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(module).out_name("jostle").web(true)?.typescript(true).remove_name_section(true);
    Ok(bindings.generate(folder)?)
}
