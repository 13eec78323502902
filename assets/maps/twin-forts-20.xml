<rts.PhysicalGameState width="20" height="20">
  <terrain>0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000011111100000000000000000000000000000000000000000000000111000000000000001110000000001100000000000000000011000000000111000000000000001110000000000000000000000000000000000000000000000011111100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000</terrain>
  <players>
    <rts.Player ID="0" resources="8"/>
    <rts.Player ID="1" resources="8"/>
  </players>
  <units>
    <rts.units.Unit type="Resource" ID="1" player="-1" x="0" y="0" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="2" player="-1" x="1" y="0" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="3" player="-1" x="18" y="0" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="4" player="-1" x="19" y="0" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="5" player="-1" x="0" y="19" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="6" player="-1" x="1" y="19" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="7" player="-1" x="18" y="19" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="8" player="-1" x="19" y="19" resources="20" hitpoints="1"/>
    <rts.units.Unit type="Base" ID="9" player="0" x="2" y="2" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Base" ID="10" player="0" x="17" y="2" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Base" ID="11" player="1" x="2" y="17" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Base" ID="12" player="1" x="17" y="17" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Worker" ID="13" player="0" x="3" y="2" resources="0" hitpoints="1"/>
    <rts.units.Unit type="Worker" ID="14" player="0" x="16" y="2" resources="0" hitpoints="1"/>
    <rts.units.Unit type="Worker" ID="15" player="1" x="3" y="17" resources="0" hitpoints="1"/>
    <rts.units.Unit type="Worker" ID="16" player="1" x="16" y="17" resources="0" hitpoints="1"/>
  </units>
</rts.PhysicalGameState>
