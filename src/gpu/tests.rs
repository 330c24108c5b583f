//! Tests of the shaders' sources, which need no GPU.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, ArraySize, Module, TypeInner};

use super::buffers::Buffer;
use super::kernels::Kernel;
use super::records::LAYOUTS;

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
    for &kernel in Kernel::ALL {
        let (name, (source, bindings)) = (kernel.description().name, kernel.source());
        let (module, _) = translate(name, &source);
        let globals = || module.global_variables.iter().map(|(_, variable)| variable);
        assert!(
            globals().filter(|variable| matches!(variable.space, AddressSpace::Storage { .. })).count() <= 8,
            "{name}"
        );
        for variable in globals() {
            let Some(binding) = variable.binding else { continue };
            let buffer = bindings[binding.binding as usize].buffer;
            let size = match module.types[variable.ty].inner {
                TypeInner::Array { stride, size: ArraySize::Dynamic, .. } => stride,
                ref whole => whole.size(module.to_ctx()),
            };
            // These are read in pieces of another size than their records.
            let is_in_pieces = matches!(buffer, Buffer::Stage | Buffer::Cells);
            assert!(
                is_in_pieces || u64::from(size) == buffer.stride(),
                "{name}: {buffer:?} has records of {size} bytes"
            );
        }
    }
}

#[test]
fn records_have_the_same_layout_in_rust_and_wgsl() {
    let (module, _) = translate("edit", &Kernel::Edit.source().0);
    for &(name, size, fields) in LAYOUTS {
        let (_, found) = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(name)).expect(name);
        let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        let offsets: Vec<_> =
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        assert_eq!((*span as usize, &offsets[..]), (size, fields), "{name}");
    }
}
