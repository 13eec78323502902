<rts.PhysicalGameState width="24" height="24">
  <terrain>000000001000000000000000000000001000000000000000000000001000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000001110000000000000001000000011000000111110001000000001100000000000001100000000000000000000000000000000000000000000000001100000000000000000000001100000000000000000000000000000000000000000000000001100000000000001100000000100011111000000110000000100000000000000011100000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000100000000000000000000000100000000000000000000000100000000</terrain>
  <players>
    <rts.Player ID="0" resources="5"/>
    <rts.Player ID="1" resources="5"/>
  </players>
  <units>
    <rts.units.Unit type="Resource" ID="1" player="-1" x="0" y="0" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="2" player="-1" x="1" y="0" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="3" player="-1" x="0" y="1" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="4" player="-1" x="20" y="2" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="5" player="-1" x="21" y="2" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="6" player="-1" x="2" y="21" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="7" player="-1" x="3" y="21" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="8" player="-1" x="23" y="22" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="9" player="-1" x="22" y="23" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Resource" ID="10" player="-1" x="23" y="23" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Base" ID="11" player="0" x="2" y="3" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Base" ID="12" player="1" x="21" y="20" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Worker" ID="13" player="0" x="3" y="2" resources="0" hitpoints="1"/>
    <rts.units.Unit type="Worker" ID="14" player="1" x="20" y="21" resources="0" hitpoints="1"/>
  </units>
</rts.PhysicalGameState>
