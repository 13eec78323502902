<rts.PhysicalGameState width="16" height="16">
  <terrain>0000000000000000000000000000000000000000000000000000000000000000000001000000000000000110000000000000001100001110000000010000000000000000100000000111000011000000000000000110000000000000001000000000000000000000000000000000000000000000000000000000000000000000</terrain>
  <players>
    <rts.Player ID="0" resources="5"/>
    <rts.Player ID="1" resources="5"/>
  </players>
  <units>
    <rts.units.Unit type="Resource" ID="1" player="-1" x="13" y="0" resources="18" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="2" player="-1" x="14" y="0" resources="18" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="3" player="-1" x="15" y="0" resources="18" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="4" player="-1" x="0" y="7" resources="18" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="5" player="-1" x="15" y="8" resources="18" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="6" player="-1" x="0" y="15" resources="18" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="7" player="-1" x="1" y="15" resources="18" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="8" player="-1" x="2" y="15" resources="18" hitpoints="1"/>
    <rts.units.Unit type="Base" ID="9" player="0" x="13" y="3" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Base" ID="10" player="1" x="2" y="12" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Worker" ID="11" player="0" x="12" y="2" resources="0" hitpoints="1"/>
    <rts.units.Unit type="Worker" ID="12" player="1" x="3" y="13" resources="0" hitpoints="1"/>
  </units>
</rts.PhysicalGameState>
