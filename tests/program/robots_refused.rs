//! What a robot's file cannot have is refused by name and line, and no file causes a panic.

use jostle::scene::{Reader, Scene, SceneError, WarningKind};

use crate::support::Folder;

const TWO_HINGES: &str = "<worldbody><site name='hook'/><body name='a'><joint name='a'/><geom name='a' size='1'/><site name='eye'/>\
    <body name='b'><joint name='b'/><geom size='1'/></body></body></worldbody>";

fn read(name: &str, text: &str) -> Result<Scene, SceneError> {
    Reader::default().with_file(name, text).load(name)
}

#[track_caller]
fn refused(name: &str, text: &str, line: usize, words: &str) {
    let Err(error) = read(name, text) else { panic!("{words}: it was read") };
    let is_placed = error.file.as_deref() == Some(name.as_ref()) && error.line == Some(line);
    assert!(is_placed && words.split('|').all(|word| error.cause.contains(word)), "{words}: {error}");
}

#[test]
fn mjcf_sections_that_would_change_the_motion_are_refused() {
    let tether = "<site site='hook'/><site site='eye'/></spatial></tendon>";
    let cases = [
        ("<option viscosity='5'/>", "`viscosity`"),
        ("<option density='1'/>", "`density`"),
        ("<option fricmix='min'/>", "`fricmix`"),
        ("<option timestep='0'/>", "time_step"),
        ("<option><flag override='enable'/></option>", "`override`"),
        ("<compiler coordinate='global'/>", "`coordinate`"),
        ("<compiler angle='radians'/>", "did you mean `radian`?"),
        (&format!("<tendon><spatial name='t' range='0 1'>{tether}"), "<spatial name=\"t\">"),
        ("<tendon><fixed stiffness='1' springlength='0 1'><joint joint='a'/></fixed></tendon>", "`springlength`"),
        ("<deformable><flex/></deformable>", "<flex>"),
        ("<actuator><muscle joint='a'/></actuator>", "<muscle>"),
        ("<actuator><general joint='a' dyntype='filter'/></actuator>", "`dyntype`"),
        ("<actuator><motor site='eye'/></actuator>", "`site`"),
        ("<actuator><motor joint='aa'/></actuator>", "no joint|did you mean `a`?"),
        ("<actuator><position joint='a' timeconst='.1'/></actuator>", "`timeconst`"),
        ("<actuator><position joint='a' forcerange='0 1'/></actuator>", "`forcerange`"),
        ("<equality><joint joint1='a' joint2='b' polycoef='0 1 1'/></equality>", "`polycoef`"),
        ("<equality><weld body1='b' relpose='0 0 0 1 1 0 0'/></equality>", "<weld>|open"),
        ("<contact><pair geom1='a' geom2='a' friction='1 2'/></contact>", "`friction`"),
        ("<default><geom adhesion='1'/></default>", "`adhesion`"),
        ("<default><joint type='ball' damping='1'/></default>", "`damping`|<joint name=\"a\">"),
        ("<option><flag gravty='disable'/></option>", "did you mean `gravity`?"),
        ("<default><jiont damping='3'/></default>", "<jiont>"),
        ("<default><site poss='0 0 1'/></default>", "did you mean `pos`?"),
        ("<tendon><fixed stiffness='1'><joint joint='a' coeff='2'/></fixed></tendon>", "`coeff`"),
        ("<default><joint actuatorgravcomp='true' actuatorfrcrange='-1 1'/></default>", "`actuatorgravcomp`"),
        ("<actuators/>", "<actuators>"),
    ];
    for (section, words) in cases {
        refused("a.xml", &format!("<mujoco>{TWO_HINGES}<!--\n-->\n{section}</mujoco>"), 3, words);
    }
    let harmless = format!(
        "<option viscosity='0' solver='CG' wind='1 0 0'/><tendon><spatial>{tether}<sensor><touch site='eye'/></sensor>\
         <keyframe><key/></keyframe><visual/><default><muscle/><default class='unused'><geom adhesion='1'/></default></default>"
    );
    assert!(read("a.xml", &format!("<mujoco>{TWO_HINGES}{harmless}</mujoco>")).unwrap().warnings().is_empty());
}

#[test]
fn mjcf_bodies_that_are_wrong_are_refused() {
    let cases = [
        ("<composite/>", "<composite>"),
        ("<replicate count='2'/>", "<replicate>"),
        ("<geom type='sdf'/>", "`type`|sdf"),
        ("<geom sise='1'/>", "did you mean `size`?"),
        ("<geom/>", "`size`|sphere"),
        ("<geom size='nan'/>", "not a number"),
        ("<geom size='1' pos='1e99 0 0'/>", "finite"),
        ("<geom size='1' pos='1 2'/>", "3 numbers"),
        ("<geom size='1' quat='0 0 0 0'/>", "`quat`"),
        ("<geom size='1' euler='0 0 0' zaxis='1 0 0'/>", "together"),
        ("<geom size='1' mass='-1'/>", "negative"),
        ("<geom size='1' class='x'/>", "no class"),
        ("<geom type='mesh' mesh='x'/>", "no mesh"),
        ("<joint axis='0 0 0'/>", "`axis`"),
        ("<joint range='2 1'/>", "`range`"),
        ("<joint name='j'/>", "earlier joint"),
        ("<freejoint/>", "free"),
        ("</body><body><joint type='free' damping='1'/><geom type='box' size='1 2 3'/>", "`damping`"),
        ("<body name='c'><joint/><geom type='plane' size='1 1 1'/></body>", "\"c\"|plane"),
        ("<body name='c'><joint/><inertial mass='1' diaginertia='1 1 5'/></body>", "\"c\"|inertia"),
    ];
    for (member, words) in cases {
        refused(
            "a.xml",
            &format!("<mujoco><worldbody><body><joint name='j'/>\n{member}</body></worldbody></mujoco>"),
            2,
            words,
        );
    }
    let spinning = read("a.xml", "<mujoco><worldbody>\n<geom size='1' condim='4'/></worldbody></mujoco>").unwrap();
    assert!(spinning.warnings().iter().any(|own| own.kind == WarningKind::LeftOut && own.line == Some(2)));
}

#[test]
fn urdf_that_is_wrong_is_refused() {
    let joint = |kind: &str, [parent, child]: [&str; 2], inner: &str| {
        format!(
            "<joint name='{parent}{child}' type='{kind}'><parent link='{parent}'/><child link='{child}'/>{inner}</joint>"
        )
    };
    let second = |kind: &str, inner: &str| format!("<link name='c'/>{}", joint(kind, ["b", "c"], inner));
    let shaped = |shape: &str| {
        format!(
            "<link name='c'><collision><geometry>{shape}</geometry></collision></link>{}",
            joint("fixed", ["b", "c"], "")
        )
    };
    let cases = [
        (second("hinge", ""), "`type`|hinge"),
        (second("revolute", "<origin xyz='${x} 0 0'/>"), "xacro"),
        (second("revolute", "<axis xyz='0 0 0'/>"), "zero"),
        (second("revolute", "<mimic joint='x'/>"), "no joint"),
        (second("revolute", "<mimic joint='bc'/>"), "\"bc\"|follow each other"),
        (shaped("<cone/>"), "<cone>"),
        (shaped("<box size='1 1 0'/>"), "size"),
        (shaped("<mesh filename='gone.stl'/>"), "gone.stl"),
        (shaped("<mesh filename='a.dae'/>"), "a.dae|.stl"),
        ("<link name='c'/>".into(), "second root"),
        ("<link name='b'/>".into(), "earlier link"),
        (joint("fixed", ["b", "b"], ""), "second parent"),
        (joint("fixed", ["b", "x"], ""), "no link"),
        (format!("<link name='c'/>{}", joint("fixed", ["c", "c"], "")), "loop"),
        ("<xacro:arm xmlns:xacro='http://www.ros.org/wiki/xacro'/>".into(), "run xacro"),
    ];
    for (rest, words) in cases {
        let start = format!("<link name='a'/><link name='b'/>{}", joint("continuous", ["a", "b"], ""));
        refused("a.urdf", &format!("<robot>{start}\n{rest}</robot>"), 2, words);
    }
}

#[test]
fn files_that_are_damaged_or_huge_are_refused() {
    let nested = |depth: usize| {
        format!("<mujoco><worldbody>{}{}</worldbody></mujoco>", "<body>".repeat(depth), "</body>".repeat(depth))
    };
    refused("a.xml", &nested(100_000), 1, "deeper than the limit");
    read("a.xml", &nested(490)).unwrap();
    refused("a.xml", &format!("<mujoco><worldbody>{}</worldbody></mujoco>", "<body/>".repeat(5000)), 1, "4096 links");
    let attributes: String = (0..200_000).map(|index| format!(" a{index}='>'")).collect();
    refused("a.xml", &format!("\n<mujoco{attributes}/>"), 2, "attributes");
    refused("a.xml", "<mujoco>\n<worldbody>\n", 2, "cut short");
    refused("a.xml", "<mujoco>\n</mujoko>", 2, "is not XML");
    refused("a.xml", "<html/>", 1, "<robot>|<mujoco>");
    refused("a.xml", "<mujoco>\n<include file='./a.xml'/></mujoco>", 2, "included already");
    refused("a.xml", "<mujoco>\n<include file='b.xml'/></mujoco>", 2, "b.xml");
    for (text, word) in [("<!DOCTYPE a [<!ENTITY b 'c'>]><mujoco model='&b;'/>", "DOCTYPE"), (" ", "empty")] {
        assert!(read("a.xml", text).unwrap_err().cause.contains(word));
    }
}

#[test]
fn entries_name_their_mistakes_and_their_files() {
    let folder = Folder::new();
    folder.write("r.xml", format!("<mujoco>{TWO_HINGES}<equality><joint joint1='b' joint2='a'/></equality></mujoco>"));
    folder.write("bad.xml", "<mujoco>\n\n<include file='inner.xml'/></mujoco>");
    folder.write("inner.xml", "<mujoco>\n<include file='bad.xml'/></mujoco>");
    let cases = [
        ("{ file = 'bad.xml' }", &["robots[0].file", "inner.xml, line 2", "included already"][..]),
        ("{ file = 'none.urdf' }", &["robots[0].file", "none.urdf", "cannot be read"]),
        ("{ file = 'r.xml' }, { file = 'r.xml' }", &["robots[1].name", "earlier robot"]),
        ("{ file = 'r.xml', speeds = { aa = 1 } }", &["robots[0].speeds", "did you mean `a`?"]),
        ("{ file = 'r.xml', controls = { a = 1 } }", &["robots[0].controls", "no actuator"]),
        ("{ file = 'r.xml', coordinates = { a = nan } }", &["robots[0].coordinates", "NaN"]),
        ("{ file = 'r.xml', coordinates = { b = 1 } }", &["robots[0].coordinates", "follows other joints"]),
        ("{ file = 'r.xml', rotation = [0, 0, 0, 0] }", &["robots[0].rotation"]),
    ];
    for (entries, words) in cases {
        folder.write("a.toml", format!("robots = [{entries}]"));
        folder.fails("run a.toml --backend cpu --steps 1", 2, &[words, &["a.toml, line 1"]].concat());
    }
}

#[test]
fn no_number_in_any_place_causes_a_panic() {
    let mjcf = "<mujoco><compiler settotalmass='5' boundinertia='0'/><asset><mesh name='m' vertex='0 0 0 1 0 0 0 1 0 0 0 1' \
        face='0 2 1 0 1 3 1 2 3 2 0 3' scale='1 1 1'/><hfield name='h' nrow='2' ncol='2' size='1 1 1 1' elevation='0 1 2 3'/></asset>\
        <worldbody><geom type='hfield' hfield='h'/><body pos='0 0 1' gravcomp='0'><joint name='a' range='0 9' ref='1' armature='1' \
        actuatorfrcrange='-1 1'/><geom type='mesh' mesh='m' priority='1' friction='1 1 1' rgba='1 1 1 1'/><body name='b' euler='1 2 3'>\
        <joint name='b' type='slide' damping='1'/><inertial pos='0 0 0' mass='1' fullinertia='1 1 1 0 0 0'/>\
        <geom type='capsule' size='1' fromto='0 0 0 1 1 1'/></body></body></worldbody><tendon><fixed name='t'><joint joint='a' coef='1'/>\
        </fixed></tendon><equality><joint joint1='b' joint2='a' polycoef='0 1'/><connect body1='b' anchor='0 0 1'/></equality>\
        <actuator><position joint='a' kp='1' gear='1' dampratio='1' inheritrange='1'/><motor tendon='t' ctrlrange='0 1'/></actuator></mujoco>";
    read("a.xml", mjcf).unwrap();
    for (at, _) in mjcf.match_indices(|letter: char| letter.is_ascii_digit()) {
        for number in ["0", "-1", "1e-300", "1e-30", "3e38", "inf", "-inf", ""] {
            if let Ok(scene) = read("a.xml", &[&mjcf[..at], number, &mjcf[at + 1..]].concat()) {
                _ = scene.start(None);
            }
        }
    }
}
