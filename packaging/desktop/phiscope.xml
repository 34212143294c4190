<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-spirv">
    <comment>SPIR-V binary</comment>
    <glob pattern="*.spv"/>
    <magic>
      <match type="little32" offset="0" value="0x07230203"/>
      <match type="big32" offset="0" value="0x07230203"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-spirv-assembly">
    <comment>SPIR-V assembly</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.spvasm"/>
    <magic>
      <match type="string" offset="0" value="; SPIR-V"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-glsl">
    <comment>GLSL shader</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.glsl"/>
    <glob pattern="*.vert"/>
    <glob pattern="*.frag"/>
    <glob pattern="*.comp"/>
    <glob pattern="*.geom"/>
    <glob pattern="*.tesc"/>
    <glob pattern="*.tese"/>
    <glob pattern="*.rgen"/>
    <glob pattern="*.rint"/>
    <glob pattern="*.rahit"/>
    <glob pattern="*.rchit"/>
    <glob pattern="*.rmiss"/>
    <glob pattern="*.rcall"/>
  </mime-type>
  <mime-type type="text/x-hlsl">
    <comment>HLSL shader</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.hlsl"/>
  </mime-type>
  <mime-type type="text/x-three-address-code">
    <comment>Three-address code</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.tac"/>
  </mime-type>
  <mime-type type="application/x-phiscope-project">
    <comment>phiscope project</comment>
    <icon name="phiscope"/>
    <glob pattern="*.phiscope"/>
  </mime-type>
</mime-info>
