//! Composes each shader with its imports into plain WGSL, and numbers the buffers that it uses.

use std::borrow::Cow;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

use wesl::syntax::{
    AccessMode, AddressSpace, Attribute, Declaration, DeclarationKind, Expression, GlobalDeclaration, LiteralExpression,
};
use wesl::{CompileResult, Feature, FileResolver, ModulePath, ResolveError, Resolver, SourceMap, Wesl};

#[path = "src/gpu/constants.rs"]
mod constants;
#[allow(dead_code, reason = "the rest is the library's")]
#[path = "src/gpu/kernels.rs"]
mod kernels;
#[path = "src/model"]
mod model {
    pub mod shared;
    pub mod status;
    pub mod tuning;
}

use kernels::Kernel;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const VIEWER_SHADERS: [&str; 5] = ["backdrop", "balls", "boxes", "lines", "models"];
/// WebGPU's default limits on storage buffers and on storage textures.
const STORAGE_LIMITS: [usize; 2] = [8, 4];

/// The files under `shaders`, and the two modules of constants that Rust declares.
struct Modules(FileResolver);

impl Resolver for Modules {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> std::result::Result<Cow<'a, str>, ResolveError> {
        match &*path.components.join("/") {
            "constants" => Ok(constants::wgsl().into()),
            "tuning" => Ok(model::tuning::wgsl().into()),
            _ => self.0.resolve_source(path),
        }
    }
}

fn compose(file: &str, switches: &[&str]) -> Result<CompileResult> {
    let mut compiler = Wesl::new("shaders").set_custom_resolver(Modules(FileResolver::new("shaders")));
    // A switch that no kernel has is a misspelling.
    compiler.set_missing_feature_behavior(Feature::Error);
    let known = Kernel::ALL.iter().flat_map(|kernel| kernel.file().1);
    compiler.set_features(known.map(|switch| (switch, switches.contains(switch))));
    Ok(compiler.compile(&format!("package::{}", file.replace('/', "::")).parse()?)?)
}

/// Whether a declaration is of a uniform buffer, of one that is read, or of one that is written, in that order.
fn access_of(declaration: &Declaration) -> Option<usize> {
    match declaration.kind {
        DeclarationKind::Var(Some((AddressSpace::Uniform, _))) => Some(0),
        DeclarationKind::Var(Some((AddressSpace::Storage, mode))) => {
            Some(1 + usize::from(mode == Some(AccessMode::ReadWrite)))
        }
        _ => texture_type(declaration).map(|name| 1 + usize::from(name.contains("write"))),
    }
}

fn texture_type(declaration: &Declaration) -> Option<String> {
    declaration.ty.as_ref().map(ToString::to_string).filter(|name| name.starts_with("texture_storage"))
}

/// Leaves one declaration of each buffer, with the widest access that any file asked for, and gives it a number. The
/// result is the list of bindings, as Rust.
fn bind(shader: &mut CompileResult) -> Result<String> {
    let mut buffers = Vec::new();
    shader.syntax.global_declarations.retain(|global| {
        let GlobalDeclaration::Declaration(declaration) = global.node() else { return true };
        let Some(access) = access_of(declaration) else { return true };
        let mangled = declaration.ident.to_string();
        let imported = shader.sourcemap.as_ref().and_then(|map| map.get_decl(&mangled));
        buffers.push((imported.map_or(mangled.clone(), |(_, name)| name.to_owned()), access, declaration.clone()));
        false
    });
    buffers.sort_by(|one, other| (&one.0, one.1).cmp(&(&other.0, other.1)));

    let (mut bindings, mut storage) = (String::new(), [0; 2]);
    for (views, number) in buffers.chunk_by_mut(|one, other| one.0 == other.0).zip(0..) {
        let (name, access, mut widest) = views[views.len() - 1].clone();
        let type_of = |declaration: &Declaration| declaration.ty.as_ref().map(ToString::to_string);
        for (.., view) in views {
            if type_of(view) != type_of(&widest) {
                return Err(format!("`{name}` is imported with two types").into());
            }
            view.ident.rename(widest.ident.to_string());
        }
        storage[usize::from(texture_type(&widest).is_some())] += usize::from(access > 0);
        let literal = |number: i64| Expression::Literal(LiteralExpression::AbstractInt(number)).into();
        widest.attributes = vec![Attribute::Group(literal(0)).into(), Attribute::Binding(literal(number)).into()];
        shader.syntax.global_declarations.push(GlobalDeclaration::Declaration(widest).into());

        let buffer: String = name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let kind = ["Uniform", "Storage { read_only: true }", "Storage { read_only: false }"][access];
        write!(bindings, "Binding {{ buffer: Buffer::{buffer}, kind: {kind} }}, ")?;
    }
    if storage.iter().zip(STORAGE_LIMITS).any(|(&used, limit)| used > limit) {
        return Err(
            format!("it uses {storage:?} storage buffers and textures, of {STORAGE_LIMITS:?}: {bindings}").into()
        );
    }
    Ok(bindings)
}

/// Takes out what was imported from the portable dialect, and gives its names back, for any dialect to declare.
fn leave_out_dialect(shader: &mut CompileResult) {
    shader.syntax.global_declarations.retain(|global| {
        let mut ident = match global.node() {
            GlobalDeclaration::Function(function) => function.ident.clone(),
            GlobalDeclaration::Struct(structure) => structure.ident.clone(),
            GlobalDeclaration::TypeAlias(alias) => alias.ident.clone(),
            _ => return true,
        };
        let imported = shader.sourcemap.as_ref().and_then(|map| map.get_decl(&ident.to_string()));
        let Some((_, name)) = imported.filter(|(path, _)| path.components == ["dialects", "portable"]) else {
            return true;
        };
        ident.rename(name.to_owned());
        false
    });
}

/// The kernel's `Source`, as Rust.
fn source_of(kernel: Kernel) -> Result<String> {
    let (file, switches) = kernel.file();
    let mut shader = compose(file, switches)?;
    let bindings = bind(&mut shader)?;
    leave_out_dialect(&mut shader);
    let name = format!("{kernel:?}").chars().fold(String::new(), |name, letter| {
        let gap = if letter.is_uppercase() && !name.is_empty() { "_" } else { "" };
        format!("{name}{gap}{}", letter.to_lowercase())
    });
    shader.write_artifact(&name);
    let text = format!(r#"include_str!(concat!(env!("OUT_DIR"), "/{name}.wgsl"))"#);
    Ok(format!("Source {{ name: {name:?}, text: {text}, bindings: &[{bindings}] }},\n"))
}

fn build() -> Result<()> {
    let source = |&kernel: &Kernel| source_of(kernel).map_err(|error| format!("the kernel {kernel:?}: {error}"));
    let sources: String = Kernel::ALL.iter().map(source).collect::<std::result::Result<_, _>>()?;
    std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("kernels.rs"), format!("&[\n{sources}]"))?;
    for name in VIEWER_SHADERS {
        compose(&format!("viewer/{name}"), &[])?.write_artifact(&format!("viewer_{name}"));
    }
    Ok(())
}

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    if let Err(error) = build() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
