<!-- Two fingers on servos squeeze a cube of 0.2 kg with 10 N each, and a third servo moves the palm up and down. -->
<mujoco model="gripper">
  <worldbody>
    <body name="palm" pos="0 0 0.5">
      <joint name="lift" type="slide" axis="0 0 1"/>
      <geom type="box" size="0.06 0.02 0.01" mass="0.5"/>
      <body name="left" pos="-0.03 0 -0.06">
        <joint name="left" type="slide" axis="1 0 0" armature="0.1"/>
        <geom type="box" size="0.005 0.015 0.04" mass="0.05"/>
      </body>
      <body name="right" pos="0.03 0 -0.06">
        <joint name="right" type="slide" axis="-1 0 0" armature="0.1"/>
        <geom type="box" size="0.005 0.015 0.04" mass="0.05"/>
      </body>
    </body>
    <body name="cube" pos="0 0 0.415">
      <freejoint/>
      <geom type="box" size="0.025 0.025 0.025" mass="0.2"/>
    </body>
  </worldbody>
  <actuator>
    <position joint="lift" kp="2000" kv="80"/>
    <position joint="left" kp="500" kv="15"/>
    <position joint="right" kp="500" kv="15"/>
  </actuator>
</mujoco>
