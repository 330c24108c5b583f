//! Robots from URDF and MJCF files: what is made of them, and how that moves.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3, Quat};
use jostle::scene::{Reader, Replacement, Run, Scene, WarningKind};
use jostle::{BodyDefinition, BodyKind, JointDefinition, JointId, JointKind, Shape};

use crate::support::Folder;

const CORNER: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

const LEG: &str = r#"<mujoco>
  <option timestep="0.004" gravity="0 0 -5"/>
  <default><joint axis="0 1 0"/><geom type="capsule" size=".05"/></default>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 1"/>
    <body name="table" pos="3 0 0"><geom type="box" size="1 1 .1"/></body>
    <body name="hip" pos="0 0 1"><freejoint/><geom type="sphere" size=".1"/>
      <body name="thigh"><joint name="swing"/><joint name="spread" axis="1 0 0"/><geom fromto="0 0 0 0 0 -.4"/>
        <body name="shin" pos="0 0 -.4"><joint name="knee" range="0 90" ref="30"/><geom fromto="0 0 0 0 0 -.3"/>
          <body name="foot" pos="0 0 -.3"><geom type="sphere" size=".06"/><site name="toe" pos=".1 0 0"/></body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator><motor joint="knee" gear="10" ctrlrange="-1 1"/><position name="lift" joint="swing" kp="8" kv="2" forcerange="-3 3"/></actuator>
</mujoco>"#;

const ARM: &str = r#"<robot name="arm">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base"><collision><geometry><box size=".2 .2 .2"/></geometry></collision></link>
  <link name="gimbal"/>
  <link name="upper">
    <inertial><origin xyz=".2 0 0" rpy="0 0 1.5707963267948966"/><mass value="2"/>
      <inertia ixx=".02" iyy=".03" izz=".04" ixy="0" ixz=".005" iyz="0"/></inertial>
    <visual><geometry><cylinder radius=".03" length=".4"/></geometry><material name="red"/></visual>
    <collision><geometry><sphere radius=".15"/></geometry></collision>
  </link>
  <link name="tool"><collision><geometry><sphere radius=".05"/></geometry></collision></link>
  <link name="jaw"><inertial><mass value=".1"/></inertial></link>
  <joint name="grip" type="prismatic"><parent link="tool"/><child link="jaw"/><mimic joint="yaw" multiplier=".1" offset=".01"/></joint>
  <joint name="yaw" type="continuous"><parent link="base"/><child link="gimbal"/><axis xyz="0 0 1"/></joint>
  <joint name="pitch" type="revolute"><parent link="gimbal"/><child link="upper"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="2" effort="7" velocity="1"/><dynamics damping=".3" friction=".4"/></joint>
  <joint name="mount" type="fixed"><parent link="upper"/><child link="tool"/><origin xyz=".4 0 0"/></joint>
</robot>"#;

/// The first file is the scene.
#[track_caller]
fn load(files: &[(&str, &str)]) -> Scene {
    let reader = files.iter().fold(Reader::default(), |reader, (name, text)| reader.with_file(name, *text));
    reader.load(files[0].0).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn mjcf(bodies: &str, rest: &str) -> Scene {
    load(&[("a.xml", &format!("<mujoco><worldbody>{bodies}</worldbody>{rest}</mujoco>"))])
}

fn placed(keys: &str) -> Scene {
    load(&[("a.toml", &format!("settings.up = 'z'\n[[robots]]\n{keys}")), ("leg.xml", LEG), ("arm.urdf", ARM)])
}

fn joint<'a>(scene: &'a Scene, name: &str) -> &'a JointDefinition {
    scene.joints.iter().find(|joint| joint.name() == Some(name)).unwrap()
}

/// A frame's body, and where the frame is in the world.
fn frame<'a>(scene: &'a Scene, name: &str) -> (&'a BodyDefinition, DVec3, DQuat) {
    let frame = scene.robots()[0].frames.iter().find(|frame| frame.name == name).unwrap();
    let body = &scene.bodies[frame.body as usize];
    let turn = Quat::from_array(body.rotation()).as_dquat();
    (body, DVec3::from(body.position()) + turn * DVec3::from(frame.position), turn * DQuat::from_array(frame.rotation))
}

fn mass(scene: &Scene) -> f64 {
    scene.bodies.iter().map(BodyDefinition::mass).filter(|mass| mass.is_finite()).sum()
}

fn are_kept_apart(scene: &Scene, links: [&str; 2]) -> bool {
    let [one, other] = links.map(|name| frame(scene, name).0.exclusions());
    one.0 != 0 && one.0 == other.0 && (one.2 >> other.1 | other.2 >> one.1) & 1 == 1
}

fn coordinate_after(scene: &Scene, steps: u64, name: &str) -> f64 {
    let mut run = scene.start(None).unwrap();
    run.advance(steps).unwrap();
    let id = run.world.joint_named(name).unwrap();
    run.world.read_joint(id).wait().unwrap().coordinate.into()
}

#[track_caller]
fn near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value}, not {expected}");
}

#[track_caller]
fn at(point: impl Into<DVec3>, expected: [f64; 3]) {
    let point = point.into();
    assert!(point.distance(expected.into()) < 1e-5, "{point}, not {expected:?}");
}

#[test]
fn file_is_a_scene_with_its_own_settings_and_names() {
    let folder = Folder::new();
    folder.write("leg.xml", LEG);
    let set = "--set settings.sleep=false --set robots.0.coordinates.knee=1";
    let summary = folder.summary(&format!("run leg.xml --backend cpu --steps 5 --log log.csv --log-every 1 {set}"));
    near(summary["time"].as_f64().unwrap(), 0.02, 1e-9);
    let (log, rows) = (folder.read("log.csv"), folder.rows("log.csv"));
    let column = |name: &str| log.lines().next().unwrap().split(',').position(|own| own == name).unwrap();
    near(rows[0][column("coordinate[knee]")], 1.0, 1e-5);
    assert_eq!([rows[0][column("load_z_N[floor]")], rows[0][column("load_z_N[foot]")]], [0.0; 2]);
    assert_eq!(load(&[("leg.xml", LEG)]).settings.gravity(), [0.0, 0.0, -5.0]);
    folder.fails("run leg.xml --steps 1 --set settings.substeps=0", 2, &["leg.xml", "settings.substeps"]);
    folder.fails("run leg.xml --steps 1 --out leg.xml", 2, &["leg.xml"]);
}

#[test]
fn layout_has_every_link_and_no_more_bodies_than_are_needed() {
    let scene = load(&[("leg.xml", LEG)]);
    let robot = &scene.robots()[0];
    let names: Vec<_> = robot.frames.iter().map(|frame| &*frame.name).collect();
    assert_eq!(names, ["table", "hip", "thigh", "shin", "foot", "toe"]);
    // The hip, a carrier, the thigh, and the shin with its foot.
    assert_eq!(
        (scene.bodies.len(), &*robot.bodies, &*robot.roots, &*robot.tree),
        (6, &[2, 3, 4, 5][..], &[2][..], &[0, 1, 2][..])
    );
    assert!(matches!(frame(&scene, "thigh").0.shape(), Shape::Capsule { .. }));
    assert_eq!(scene.bodies[3].collides_with(), 0);
    at(frame(&scene, "thigh").1, [0.0, 0.0, 1.0]);
    at(frame(&scene, "toe").1, [0.1, 0.0, 0.3]);
    near(robot.axes[2].zero.into(), PI / 6.0, 1e-6);
    assert_eq!(joint(&scene, "knee").limits(), Some([0.0, FRAC_PI_2 as f32]));
    assert_eq!(
        robot.actuators.iter().map(|own| (&*own.name, own.joint)).collect::<Vec<_>>(),
        [("knee", 2), ("lift", 0)]
    );
    let (ball, rod) = (|radius: f64| 4.0 / 3.0 * PI * radius.powi(3), PI * 0.05 * 0.05 * 0.7);
    near(mass(&scene), 1000.0 * (ball(0.1) + 2.0 * ball(0.05) + ball(0.06) + rod), 1e-3);
}

#[test]
fn entry_places_poses_and_drives_a_robot() {
    let scene = placed(
        "file = 'leg.xml'\nname = 'r'\nposition = [5, 0, 0]\nrotation = [0, 0, 1, 1]\nfixed = true\nworld = 3\n\
         coordinates.swing = 1.5707963\nspeeds.swing = 2\ncontrols = { knee = 5, lift = 0.5 }",
    );
    assert!(scene.bodies.iter().all(|body| *body.shape() != Shape::plane() && body.world() == 3));
    assert_eq!(frame(&scene, "hip").0.kind(), BodyKind::Static);
    at(frame(&scene, "shin").1, [5.0, -0.4, 1.0]);
    at(frame(&scene, "thigh").0.linear_velocity().map(f64::from), [0.0, 0.0, 0.4]);
    let (knee, swing) = (joint(&scene, "r/knee"), joint(&scene, "r/swing"));
    assert_eq!(
        (knee.force(), swing.spring(), swing.target(), swing.motor()),
        (10.0, [8.0, 2.0], Some(0.5), Some([0.0, 3.0]))
    );

    let upright = load(&[("a.toml", "robots = [{ file = 'leg.xml' }]"), ("leg.xml", LEG)]);
    at(frame(&upright, "hip").1, [0.0, 1.0, 0.0]);
    assert_eq!(upright.robots()[0].name, "leg");
}

#[test]
fn scene_joins_its_own_bodies_to_links() {
    let scene = placed(
        "file = 'leg.xml'\n[[robots]]\nfile = 'leg.xml'\nname = 'twin'\n[[bodies]]\nname = 'load'\nshape = 'sphere'\nradius = 1\n\
         [[joints]]\ntype = 'ball'\nbodies = ['twin/foot', 'load']\nanchor = [0, 0, 0]",
    );
    let [first, twin] = scene.robots() else { panic!() };
    assert_eq!(scene.joints[0].bodies()[0].to_bits(), twin.frames[4].body);
    assert_eq!(scene.joints[twin.axes[2].joint as usize].name(), Some("twin/knee"));
    let assemblies = [first, twin].map(|robot| scene.bodies[robot.roots[0] as usize].exclusions().0);
    assert_eq!(assemblies, [1, 2]);
}

#[test]
fn every_way_to_write_an_orientation_agrees() {
    let ways = [
        ("quat='1 0 1 0'", ""),
        ("axisangle='0 2 0 90'", ""),
        ("euler='0 1.5707963 0'", "<compiler angle='radian'/>"),
        ("euler='90 90 -90'", "<compiler eulerseq='zxz'/>"),
        ("euler='-90 90 90'", "<compiler eulerseq='ZXZ'/>"),
        ("xyaxes='0 0 -1 0 3 -1'", ""),
        ("zaxis='2 0 0'", ""),
    ];
    for (way, compiler) in ways {
        let scene = mjcf(
            &format!("<frame pos='1 0 0' {way}><body name='a' pos='0 0 1'><freejoint/><geom size='1'/></body></frame>"),
            compiler,
        );
        at(frame(&scene, "a").1, [2.0, 0.0, 0.0]);
        at(frame(&scene, "a").2 * DVec3::Y, [0.0, 1.0, 0.0]);
    }
}

#[test]
fn classes_includes_and_meshes_are_followed() {
    let main = "<mujoco><compiler meshdir='meshes' settotalmass='6'/><include file='parts/classes.xml'/>\
        <worldbody><body name='a' childclass='outer'><joint name='a'/><geom type='mesh' mesh='corner'/>\
        <body name='b'><joint name='b' class='inner' damping='3'/><geom class='inner' size='.5'/></body></body></worldbody></mujoco>";
    let classes = "<mujocoinclude><asset><mesh file='corner.obj' scale='2 2 2'/></asset><default><joint armature='.1'/>\
        <default class='outer'><joint damping='1'/><geom mass='1'/><default class='inner'><joint frictionloss='2' stiffness='4' \
        springref='90'/><geom type='box' size='.1 .2 .3' mass='2'/></default></default></default></mujocoinclude>";
    let scene = load(&[("r/a.xml", main), ("r/parts/classes.xml", classes), ("r/meshes/corner.obj", CORNER)]);
    let (a, b) = (joint(&scene, "a"), joint(&scene, "b"));
    assert_eq!((a.armature(), a.friction(), a.passive_spring()), (0.1, 0.0, [0.0, 1.0, 0.0]));
    assert_eq!((b.armature(), b.friction(), b.passive_spring()), (0.1, 2.0, [4.0, 3.0, FRAC_PI_2 as f32]));
    let (a, b) = (frame(&scene, "a").0, frame(&scene, "b").0);
    assert_eq!((a.mass(), b.mass(), b.shape()), (2.0, 4.0, &Shape::cuboid([0.5, 0.2, 0.3])));
    at(a.centre_of_mass().map(f64::from), [0.5; 3]);
    assert!(a.look().is_some() && matches!(a.shape(), Shape::Hull(_)) && scene.files.len() == 2);
}

#[test]
fn links_collide_as_in_mujoco() {
    let ball = |name: &str, keys: &str| {
        format!("<body name='{name}'><freejoint/><geom name='{name}' size='1' {keys}/></body>")
    };
    let chain = "<body name='p'><freejoint/><geom size='1'/><body name='q'><joint/><joint axis='1 0 0'/><geom size='1'/>\
        <body name='r'><joint/><geom size='1'/></body></body></body>";
    let others = [
        ("s", ""),
        ("two", "contype='2' conaffinity='2'"),
        ("both", "contype='3' conaffinity='0'"),
        ("off", "contype='0' conaffinity='0'"),
    ];
    let contact = "<contact><exclude body1='s' body2='q'/><pair geom1='off' geom2='two'/></contact>";
    let scene = mjcf(&others.iter().fold(chain.to_owned(), |all, (name, keys)| all + &ball(name, keys)), contact);
    for links in [["p", "q"], ["q", "s"], ["s", "two"], ["off", "both"]] {
        assert!(are_kept_apart(&scene, links), "{links:?}");
    }
    for links in [["p", "r"], ["p", "s"], ["both", "two"], ["both", "r"], ["off", "two"]] {
        assert!(!are_kept_apart(&scene, links), "{links:?}");
    }
    // Far more links than a mask has bits.
    let crowd = (0..300).map(|index| ball(&format!("n{index}"), "conaffinity='0'")).collect::<String>();
    let scene = mjcf(&(crowd + &ball("s", "")), "");
    assert!(are_kept_apart(&scene, ["n7", "n299"]) && !are_kept_apart(&scene, ["n299", "s"]));
}

#[test]
fn friction_is_mixed_as_in_mujoco() {
    let cases = [
        ("friction='.4'", "friction='.2'", "", 0.4),
        ("friction='.4'", "friction='.2' priority='1'", "", 0.2),
        ("friction='.4'", "friction='.2' condim='1'", "", 0.4),
        ("condim='1'", "condim='1'", "", 0.0),
        ("", "", "<contact><pair geom1='floor' geom2='sled' friction='.3 .3'/></contact>", 0.3),
    ];
    for (floor, sled, contact, friction) in cases {
        // The mast differs, so it is a body of its own with a share of the mass.
        let bodies = format!(
            "<geom name='floor' type='plane' size='1 1 1' {floor}/><body pos='0 0 .05'><joint name='x' type='slide' axis='1 0 0'/>\
             <joint type='slide'/><geom name='sled' type='box' size='.1 .1 .05' {sled}/><geom size='.05' pos='0 0 .2' friction='9'/></body>"
        );
        let scene = mjcf(&bodies, &format!("<option gravity='6 0 -10' timestep='.01'/>{contact}"));
        near(coordinate_after(&scene, 50, "x"), (6.0 - 10.0 * friction) / 8.0, 0.01);
    }
}

#[test]
fn actuators_give_the_forces_of_their_laws() {
    let puck = "<body><joint name='x' type='slide' axis='1 0 0' range='-4 4'/><geom size='.1' mass='2'/></body>";
    let after = |actuator: &str, control: f64, steps: u64| {
        let text = format!(
            "<mujoco><option timestep='.01'/><worldbody>{puck}</worldbody><actuator>{actuator}</actuator></mujoco>"
        );
        let reader = Reader::default().with_file("a.xml", text);
        let scene = reader.with_replacements([Replacement::new("robots.0.controls.x", control)]).load("a.xml");
        coordinate_after(&scene.unwrap(), steps, "x")
    };
    near(after("<motor joint='x' gear='-8' forcerange='0 .5'/>", 1.0, 100), -1.0, 0.01);
    near(after("<velocity joint='x' kv='1000' gear='2'/>", 1.0, 100), 0.5, 0.01);
    near(after("<position joint='x' kp='1e4' forcerange='-2 2'/>", 3.0, 100), 0.5, 0.01);
    // Critical damping at 10 rad/s, towards the end of half its range.
    near(
        after("<position joint='x' kp='200' dampratio='1' inheritrange='.5'/>", 9.0, 20),
        2.0 * (1.0 - 3.0 * (-2f64).exp()),
        0.02,
    );
    near(after("<general joint='x' gainprm='50' biastype='affine' biasprm='0 -200 -40'/>", 1.0, 200), 0.25, 0.001);
}

#[test]
fn tendons_and_equalities_tie_coordinates() {
    let jaw = |name: &str| {
        format!(
            "<body><joint name='{name}' type='slide' axis='1 0 0' damping='20'/><geom size='.1' mass='1' contype='0'/></body>"
        )
    };
    let rest = "<option timestep='.01'/><equality><joint joint1='a' joint2='b' polycoef='0 3'/></equality><tendon>\
        <fixed stiffness='100' springlength='.2'><joint joint='a' coef='.5'/><joint joint='b' coef='.5'/></fixed>\
        <fixed><joint joint='a'/></fixed></tendon>";
    let scene = mjcf(&(jaw("a") + &jaw("b")), rest);
    assert_eq!(scene.joints.iter().filter(|joint| joint.coupling().is_some()).count(), 2);
    near(coordinate_after(&scene, 400, "a"), 0.3, 0.002);
    near(coordinate_after(&scene, 400, "b"), 0.1, 0.002);

    let bob = "<body name='bob' pos='1 0 0'><freejoint/><geom size='.1'/></body><body name='hat' pos='1 0 1'><freejoint/><geom size='.1'/></body>";
    let scene = mjcf(
        bob,
        "<equality><connect body1='bob' anchor='-1 0 2'/><weld body1='bob' body2='hat'/><weld body1='hat' active='false'/></equality>",
    );
    assert_eq!(scene.joints.iter().map(JointDefinition::kind).collect::<Vec<_>>(), [JointKind::Ball, JointKind::Fixed]);
    scene.joints[0].anchors().into_iter().for_each(|anchor| at(anchor, [0.0, 0.0, 2.0]));
    assert!(scene.robots()[0].tree.is_empty());
}

#[test]
fn free_cube_is_damped_and_a_mocap_body_stays_still() {
    let bodies = "<body name='cube'><joint type='free' damping='2'/><geom type='box' size='.5 .5 .5' mass='4'/></body>\
        <body name='hand' mocap='true'><geom size='1'/><body name='finger'><joint/><geom size='1'/></body></body>";
    let scene = mjcf(bodies, "");
    let cube = frame(&scene, "cube").0;
    assert_eq!([cube.linear_damping(), cube.angular_damping()], [0.5, 3.0]);
    assert!(frame(&scene, "hand").0.kind() == BodyKind::Static && are_kept_apart(&scene, ["hand", "finger"]));
}

#[test]
fn urdf_keeps_its_inertias_limits_and_mimics() {
    let scene = load(&[("arm.urdf", ARM)]);
    assert_eq!(frame(&scene, "base").0.kind(), BodyKind::Static);
    assert!(are_kept_apart(&scene, ["base", "upper"]) && joint(&scene, "mount").kind() == JointKind::Fixed);
    let upper = frame(&scene, "upper").0;
    [0, 1].into_iter().zip([[0.03, 0.0, 0.0], [0.0, 0.02, 0.005]]).for_each(|(row, own)| at(upper.inertia()[row], own));
    assert_eq!(upper.look().unwrap().primitives()[0].base_colour, [1.0, 0.0, 0.0]);
    near(mass(&scene), 2.1 + 4000.0 / 3.0 * PI * 0.05f64.powi(3), 1e-3);
    let pitch = joint(&scene, "pitch");
    assert_eq!((pitch.limits(), pitch.friction(), pitch.passive_spring()), (Some([-1.0, 2.0]), 0.4, [0.0, 0.3, 0.0]));
    let motors: Vec<_> = scene.robots()[0].actuators.iter().map(|own| (&*own.name, own.force_range)).collect();
    assert_eq!(motors, [("yaw", None), ("pitch", Some([-7.0, 7.0]))]);

    let scene = placed("file = 'arm.urdf'\ncoordinates.yaw = 1.5707963\nspeeds.yaw = 1");
    assert_eq!(scene.robots()[0].roots.len(), 1);
    at(frame(&scene, "jaw").1, [0.0, 0.41 + 0.1 * FRAC_PI_2, 0.0]);
    near(coordinate_after(&scene, 20, "arm/grip"), 0.01 + 0.1 * coordinate_after(&scene, 20, "arm/yaw"), 1e-3);
}

#[test]
fn urdf_has_planar_and_floating_joints() {
    let with = |kind: &str| {
        let text = format!(
            "<robot><link name='world'/><link name='a'><inertial><mass value='1'/></inertial></link>\
             <joint name='j' type='{kind}'><parent link='world'/><child link='a'/><axis xyz='0 0 1'/></joint></robot>"
        );
        let robot = load(&[("a.urdf", &text)]).robots()[0].clone();
        (robot.roots.len(), robot.axes.into_iter().map(|axis| axis.name).collect::<Vec<_>>().join(" "))
    };
    assert_eq!([with("planar"), with("floating")], [(0, "j_TX j_TY j_RZ".into()), (1, String::new())]);
}

#[test]
fn meshes_are_found_in_packages_and_read_once_until_they_change() {
    let folder = Folder::new();
    ["kit/urdf", "kit/meshes"].iter().for_each(|name| std::fs::create_dir_all(folder.path(name)).unwrap());
    let mesh = |tag: &str, name: &str| {
        format!("<{tag}><geometry><mesh filename='{name}' scale='.1 .1 .1'/></geometry></{tag}>")
    };
    let (solid, seen) =
        (mesh("collision", "package://kit_description/meshes/a.obj"), mesh("visual", "../meshes/b.obj"));
    folder.write("kit/urdf/a.urdf", format!("<robot><link name='a'>{solid}\n{seen}</link></robot>"));
    folder.write("kit/meshes/a.obj", CORNER);
    folder.write("a.toml", "robots = [{ file = 'kit/urdf/a.urdf' }, { file = 'kit/urdf/a.urdf', name = 'b' }]");
    let load = || Scene::load(folder.path("a.toml")).unwrap();
    let parts = |scene: &Scene, body: usize| match scene.bodies[body].shape() {
        Shape::Compound(compound) => compound.parts().as_ptr(),
        other => panic!("{other:?}"),
    };
    let (first, second) = (load(), load());
    assert!(parts(&first, 0) == parts(&first, 1) && parts(&first, 0) == parts(&second, 0));
    near(first.bodies[0].mass(), 1.0 / 6.0, 1e-3);
    let [warning] = &second.warnings()[..] else { panic!() };
    assert!(warning.kind == WarningKind::LeftOut && warning.line == Some(2) && warning.cause.contains("b.obj"));

    folder.write("kit/meshes/b.obj", CORNER);
    let third = load();
    assert!(third.warnings().is_empty() && third.bodies[0].look().is_some() && third.files.len() == 3);
    folder.write("kit/meshes/a.obj", CORNER.replace("v 1", "v 2"));
    near(load().bodies[0].mass(), 1.0 / 3.0, 1e-3);
}

#[test]
fn layouts_and_couplings_go_with_worlds_and_saved_runs() {
    let one = load(&[("arm.urdf", ARM)]);
    let all = Scene::as_worlds(&[&one, &one]).unwrap();
    let [yaw, _, grip] = &all.robots()[1].axes[..] else { panic!() };
    assert_eq!(all.joints[grip.joint as usize].coupling(), Some((&[(JointId::from_bits(yaw.joint), 0.1)][..], 0.01)));
    assert!(all.robots()[1].frames.iter().all(|frame| all.bodies[frame.body as usize].world() == 1));
    let bytes = all.start(None).unwrap().to_bytes().unwrap();
    assert_eq!(Run::from_bytes(None, &bytes).unwrap().robots(), all.robots());
}

#[test]
fn scene_files_have_the_keys_that_robots_need() {
    let text = "defaults = { shape = 'sphere', radius = 1 }\n\
        bodies = [{ name = 'a', inertia = [2, 2, 2], products_of_inertia = [0.1, 0, 0], friction_rule = 'larger', friction_priority = 2 },\
        { name = 'b' }, { name = 'c' }]\n\
        [[joints]]\nname = 'lead'\ntype = 'hinge'\nbodies = ['a', 'b']\nanchor = [0, 0, 0]\naxis = [1, 0, 0]\n\
        coordinate = 0.5\nforce = 1\narmature = 2\nfriction = 3\npassive_spring = { stiffness = 4, rest = 5 }\n\
        [[joints]]\ntype = 'slider'\nbodies = ['a', 'c']\nanchor = [0, 0, 0]\naxis = [1, 0, 0]\n\
        coupling = { leaders = { lead = 2 }, offset = -1 }";
    let scene = Scene::from_toml(text).unwrap();
    let (body, lead) = (&scene.bodies[0], &scene.joints[0]);
    assert_eq!(body.products_of_inertia(), Some([0.1, 0.0, 0.0]));
    assert_eq!((body.friction_rule(), body.friction_priority()), (jostle::FrictionRule::Larger, 2));
    assert_eq!([lead.coordinate(), lead.force(), lead.armature(), lead.friction()], [0.5, 1.0, 2.0, 3.0]);
    assert_eq!(lead.passive_spring(), [4.0, 0.0, 5.0]);
    assert_eq!(scene.joints[1].coupling(), Some((&[(JointId::from_bits(0), 2.0)][..], -1.0)));
    let error = Scene::from_toml(&text.replace("{ lead =", "{ led =")).unwrap_err().to_string();
    assert!(error.contains("joints[1].coupling.leaders") && error.contains("did you mean `lead`?"), "{error}");
}

#[test]
fn files_are_read_as_people_save_them() {
    let text = format!("\n<!-- Größe -- 2 -->\n<?xml version='1.0' encoding='latin1'?>\n{LEG}").replace('\n', "\r\n");
    let wide = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let old = text.chars().map(|letter| letter as u8).collect();
    for bytes in [format!("\u{feff}{text}\0").into_bytes(), wide, old] {
        assert_eq!(Reader::default().with_file("LEG.XML", bytes).load("LEG.XML").unwrap().bodies.len(), 6);
    }
}

#[test]
fn fill_keeps_clear_of_a_robot() {
    let fill = "[[bodies]]\nshape = 'sphere'\nradius = 0.04\nposition = [0, 0, 0.7]\nfill = { half_extents = [0.3, 0.3, 0.5] }";
    let scene = placed(&format!("file = 'leg.xml'\n{fill}"));
    let links = placed("file = 'leg.xml'").bodies.len();
    assert!(scene.bodies.len() - links > 200);
    let mut run = scene.start(None).unwrap();
    assert_eq!(run.world.read_contact_summary().wait().unwrap().deepest_overlap, 0.0);
}
