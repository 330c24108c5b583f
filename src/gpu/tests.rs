//! Tests of the shaders' sources, which need no GPU.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, ArraySize, Module, TypeInner};

use super::layout::buffers::Buffer;
use super::layout::records::LAYOUTS;
use super::pipeline::kernels::{Kernel, Variant};
use super::pipeline::source::Source;
use crate::model::Material;

/// Validates WGSL and translates it for Vulkan, Metal and Direct3D.
pub(crate) fn translate(name: &str, source: &str) -> (Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    let info = (Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module))
        .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    assert!(!spv::write_vec(&module, &info, &Default::default(), None).expect(name).is_empty());
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).expect(name);
    let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
    let direct = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).expect(name);
    assert!(
        metal.entry_point_names.iter().all(Result::is_ok) && direct.entry_point_names.iter().all(Result::is_ok),
        "{name}"
    );
    (module, info)
}

#[test]
fn every_kernel_translates_and_fits_the_default_limits() {
    for kernel in Variant::all() {
        let Source { name, bindings, .. } = *kernel.source();
        let (module, _) = translate(name, kernel.source().text);
        let homes: std::collections::HashSet<_> = bindings.iter().map(|used| used.buffer.home() as usize).collect();
        assert_eq!(homes.len(), bindings.len(), "{name} uses two buffers that share their memory");
        let globals = || module.global_variables.iter().map(|(_, variable)| variable);
        assert!(
            globals().filter(|variable| matches!(variable.space, AddressSpace::Storage { .. })).count() <= 8,
            "{name}"
        );
        for variable in globals() {
            let Some(binding) = variable.binding else { continue };
            let buffer = bindings[binding.binding as usize].buffer;
            let inner = |kind| &module.types[kind].inner;
            let size = match *inner(variable.ty) {
                // Its records follow a count.
                TypeInner::Struct { ref members, .. } if buffer == Buffer::Carried => {
                    inner(members[1].ty).size(module.to_ctx())
                }
                TypeInner::Array { stride, size: ArraySize::Dynamic, .. } => stride,
                TypeInner::Array { stride, .. } if buffer == Buffer::PairLaws => stride,
                ref whole => whole.size(module.to_ctx()),
            };
            // These are read in pieces of another size than their records.
            use Buffer::{BatchRound, Cells, HistoryHeads, Impacts, Impulses, Iteration, Points};
            let is_in_pieces =
                matches!(buffer, Iteration | BatchRound | Cells | HistoryHeads | Impacts | Impulses | Points);
            assert!(
                is_in_pieces || u64::from(size) == buffer.stride(),
                "{name}: {buffer:?} has records of {size} bytes"
            );
        }
    }
}

#[test]
fn records_have_the_same_layout_in_rust_and_wgsl() {
    let modules: Vec<_> =
        Variant::all().map(|kernel| naga::front::wgsl::parse_str(kernel.source().text).unwrap()).collect();
    for &(name, size, fields) in LAYOUTS {
        let is_named =
            |kind: &&naga::Type| kind.name.as_ref().is_some_and(|full| full.ends_with(&format!("_records_{name}")));
        let mut types = modules.iter().flat_map(|module| module.types.iter().map(|(_, kind)| kind));
        let found = types.find(is_named).expect(name);
        let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        let offsets = members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize));
        // WGSL pads a record's end by itself.
        let is_used = |field: &(&str, usize)| field.0 != "padding";
        assert!(offsets.filter(is_used).eq(fields.iter().copied().filter(is_used)), "{name}");
        assert_eq!(*span as usize, size, "{name}");
    }
}

/// The host uploads the model's own structure. Here each of its numbers is its own offset.
#[test]
fn materials_have_the_same_layout_in_rust_and_wgsl() {
    let mut offsets: Vec<_> = (0..size_of::<Material>()).step_by(4).map(|offset| offset as f32).collect();
    // From the name on, they are integers.
    let integers = offsets[std::mem::offset_of!(Material, name) / 4..].iter_mut();
    integers.for_each(|offset| *offset = f32::from_bits(*offset as u32));
    let rust = format!("{:?}", bytemuck::cast_slice::<_, Material>(&offsets)).replace('[', "");
    let (module, _) = translate("edit", Kernel::Edit.plain().source().text);
    let is_material = |kind: &&naga::Type| kind.name.as_deref() == Some("package_common_records_Material");
    let found = module.types.iter().map(|(_, kind)| kind).find(is_material).unwrap();
    let TypeInner::Struct { members, span } = &found.inner else { panic!("Material is no struct") };
    assert_eq!(*span as usize, size_of::<Material>());
    for member in members {
        let field = format!("{}: {}", member.name.as_deref().unwrap(), member.offset);
        assert!([".0", ",", " "].iter().any(|end| rust.contains(&format!(" {field}{end}"))), "{member:?}");
    }
}

fn files_under(path: &std::path::Path) -> Vec<std::path::PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The build resolves only what is used, so it would let a stale import stand.
#[test]
fn shaders_import_only_what_they_use() {
    for path in files_under(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders").as_ref()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let code: String = text.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect();
        let words = |text: &str| -> Vec<String> {
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_owned).collect()
        };
        let (imports, rest): (Vec<_>, Vec<_>) = code.split(';').partition(|part| part.trim().starts_with("import "));
        let used = words(&rest.join(";"));
        for name in imports.iter().flat_map(|import| words(import.rsplit("::").next().unwrap())) {
            assert!(name.is_empty() || used.contains(&name), "{} does not use {name}", path.display());
        }
    }
}
