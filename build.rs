//! Composes each shader with its imports into plain WGSL, and numbers the buffers that it uses.

use std::borrow::Cow;
use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

use wesl::syntax::{
    AccessMode, AddressSpace, Attribute, CompoundStatement, Declaration, DeclarationKind, Expression, ForStatement,
    GlobalDeclaration, LiteralExpression, LoopStatement, Statement, StatementNode, WhileStatement,
};
use wesl::{CompileResult, Feature, FileResolver, ModulePath, ResolveError, Resolver, SourceMap, Wesl};

#[path = "src/gpu/layout/constants.rs"]
mod constants;
#[allow(dead_code, reason = "the rest is the library's")]
#[path = "src/gpu/pipeline/kernels.rs"]
mod kernels;
#[path = "src/model"]
mod model {
    pub mod shared;
    pub mod status;
    pub mod tuning;
}

use kernels::{Kernel, Variant};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const VIEWER_SHADERS: [&str; 5] = ["backdrop", "balls", "boxes", "lines", "models"];
/// WebGPU's default limit on a kernel's storage buffers.
const STORAGE_LIMIT: usize = 8;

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
    compiler
        .set_features(Variant::all().flat_map(Variant::switches).map(|switch| (switch, switches.contains(&switch))));
    Ok(compiler.compile(&format!("package::{}", file.replace('/', "::")).parse()?)?)
}

fn type_of(declaration: &Declaration) -> Option<String> {
    declaration.ty.as_ref().map(ToString::to_string)
}

/// Whether a declaration is of a uniform buffer, of one that is read, of one that is written, or of one with atomics.
fn access_of(declaration: &Declaration) -> Option<usize> {
    match declaration.kind {
        DeclarationKind::Var(Some((AddressSpace::Uniform, _))) => Some(0),
        DeclarationKind::Var(Some((AddressSpace::Storage, mode))) => {
            let is_atomic = type_of(declaration).is_some_and(|name| name.to_lowercase().contains("atomic"));
            Some(1 + usize::from(mode == Some(AccessMode::ReadWrite)) + usize::from(is_atomic))
        }
        _ => None,
    }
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
    // Lavapipe 22 writes out of bounds if a branch tests a field of a kernel's fourth uniform buffer, or of a later one.
    let is_tested = |name: &str| ["grid", "iteration", "parameters", "plan"].contains(&name);
    buffers.sort_by_key(|(name, access, _)| (!is_tested(name), name.clone(), *access));

    let (mut bindings, mut storage) = (String::new(), 0);
    for (views, number) in buffers.chunk_by_mut(|one, other| one.0 == other.0).zip(0..) {
        let (name, access, mut widest) = views[views.len() - 1].clone();
        for (.., view) in views {
            // A record with atomics has the same fields, and the others can be read as they are.
            if type_of(view) != type_of(&widest) && access < 3 {
                return Err(format!("`{name}` is imported with two types").into());
            }
            view.ident.rename(widest.ident.to_string());
        }
        storage += usize::from(access > 0);
        let literal = |number: i64| Expression::Literal(LiteralExpression::AbstractInt(number)).into();
        widest.attributes = vec![Attribute::Group(literal(0)).into(), Attribute::Binding(literal(number)).into()];
        shader.syntax.global_declarations.push(GlobalDeclaration::Declaration(widest).into());

        let buffer: String = name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let kind = ["Uniform", "Storage { read_only: true }", "Storage { read_only: false }"][access.min(2)];
        write!(bindings, "Binding {{ buffer: Buffer::{buffer}, kind: {kind} }}, ")?;
    }
    if storage > STORAGE_LIMIT {
        return Err(format!("it uses {storage} storage buffers, of {STORAGE_LIMIT}: {bindings}").into());
    }
    Ok(bindings)
}

/// Moves the test of each loop to its end, behind a first test. Lavapipe goes through the rest of a loop's body after its
/// threads have all left, which would otherwise cost a whole lap.
fn rotate_loops(block: &mut CompoundStatement) -> Result<()> {
    for statement in &mut block.statements {
        let inner: Vec<_> = match statement.node_mut() {
            Statement::Compound(body)
            | Statement::Loop(LoopStatement { body, .. })
            | Statement::For(ForStatement { body, .. })
            | Statement::While(WhileStatement { body, .. }) => vec![body],
            Statement::Switch(switch) => switch.clauses.iter_mut().map(|clause| &mut clause.body).collect(),
            Statement::If(branch) => (branch.else_if_clauses.iter_mut().map(|clause| &mut clause.body))
                .chain(branch.else_clause.iter_mut().map(|clause| &mut clause.body))
                .chain([&mut branch.if_clause.body])
                .collect(),
            _ => Vec::new(),
        };
        inner.into_iter().try_for_each(rotate_loops)?;
        let text = |part: &Option<StatementNode>| part.as_ref().map(ToString::to_string).unwrap_or_default();
        let (start, test, update, body) = match statement.node() {
            Statement::For(ForStatement { initializer, condition: Some(test), update, body, .. }) => {
                (text(initializer), test, text(update), body)
            }
            Statement::While(WhileStatement { condition, body, .. }) => (String::new(), condition, String::new(), body),
            _ => continue,
        };
        let laps = format!("loop {{ {body} continuing {{ {update} break if !({test}); }} }}");
        *statement.node_mut() = format!("{{ {start} if {test} {{ {laps} }} }}").parse()?;
    }
    Ok(())
}

/// The kernels share most of their declarations. Each paragraph is kept once, and has the number of its arrival.
type Paragraphs = HashMap<String, usize>;

/// Its name, the numbers of its paragraphs and its bindings, as Rust.
fn source_of(variant: Variant, paragraphs: &mut Paragraphs) -> Result<String> {
    let (file, switches) = (variant.kernel.file().0, variant.switches().collect::<Vec<_>>());
    let name = [&[file][..], &switches].concat().join(":").to_lowercase();
    let in_kernel = |error| format!("the kernel {name}: {error}");
    let mut shader = compose(file, &switches).map_err(in_kernel)?;
    let bindings = bind(&mut shader).map_err(in_kernel)?;
    for global in &mut shader.syntax.global_declarations {
        if let GlobalDeclaration::Function(function) = global.node_mut() {
            rotate_loops(&mut function.body).map_err(in_kernel)?;
        }
    }
    shader.write_artifact(&name.replace(['/', ':'], "-"));
    let number = |paragraph: &str| {
        let next = paragraphs.len();
        *paragraphs.entry(paragraph.to_owned()).or_insert(next)
    };
    let numbers: Vec<_> = shader.to_string().split_inclusive("\n\n").map(number).collect();
    Ok(format!("({name:?}, &{numbers:?}, &[{bindings}]),\n"))
}

fn build() -> Result<()> {
    let mut paragraphs = Paragraphs::new();
    let row = |kernel: &Kernel| {
        let variants = kernel.variants().map(|variant| source_of(variant, &mut paragraphs));
        Ok(format!("&[{}],\n", variants.collect::<Result<String>>()?))
    };
    let sources = Kernel::ALL.iter().map(row).collect::<Result<String>>()?;
    let mut texts: Vec<_> = paragraphs.keys().collect();
    texts.sort_unstable_by_key(|&text| paragraphs[text]);
    let table = format!("(&{texts:?}, &[\n{sources}])");
    std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("kernels.rs"), table)?;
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
