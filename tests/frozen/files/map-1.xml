<rts.PhysicalGameState width="6" height="4">
  <terrain>000100000100000000000000</terrain>
  <players>
    <rts.Player ID="0" resources="5"/>
    <rts.Player ID="1" resources="7"/>
  </players>
  <units>
    <rts.units.Unit type="Resource" ID="1" player="-1" x="0" y="0" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Worker" ID="2" player="0" x="1" y="0" resources="1" hitpoints="1"/>
    <rts.units.Unit type="Base" ID="3" player="0" x="0" y="1" resources="0" hitpoints="7"/>
    <rts.units.Unit type="Barracks" ID="4" player="0" x="0" y="3" resources="0" hitpoints="4"/>
    <rts.units.Unit type="Light" ID="5" player="1" x="4" y="2" resources="0" hitpoints="4"/>
    <rts.units.Unit type="Heavy" ID="6" player="1" x="5" y="2" resources="0" hitpoints="2"/>
    <rts.units.Unit type="Ranged" ID="7" player="1" x="4" y="3" resources="0" hitpoints="1"/>
    <rts.units.Unit type="Base" ID="8" player="1" x="5" y="3" resources="0" hitpoints="10"/>
  </units>
</rts.PhysicalGameState>
