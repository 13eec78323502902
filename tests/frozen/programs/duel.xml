<rts.Trace>
<rts.units.UnitTypeTable moveConflictResolutionStrategy="1">
<rts.units.UnitType name="Resource" cost="1" hp="1" minDamage="0" maxDamage="0" attackRange="0" produceTime="10" moveTime="10" attackTime="5" harvestTime="20" harvestAmount="1" isResource="true" isStockpile="false" canHarvest="false" canMove="false" canAttack="false"></rts.units.UnitType>
<rts.units.UnitType name="Base" cost="10" hp="10" minDamage="0" maxDamage="0" attackRange="0" produceTime="200" moveTime="10" attackTime="5" harvestTime="20" harvestAmount="1" isResource="false" isStockpile="true" canHarvest="false" canMove="false" canAttack="false"><produces type="Worker"/></rts.units.UnitType>
<rts.units.UnitType name="Barracks" cost="5" hp="4" minDamage="0" maxDamage="0" attackRange="0" produceTime="100" moveTime="10" attackTime="5" harvestTime="20" harvestAmount="1" isResource="false" isStockpile="false" canHarvest="false" canMove="false" canAttack="false"><produces type="Light"/><produces type="Heavy"/><produces type="Ranged"/></rts.units.UnitType>
<rts.units.UnitType name="Worker" cost="1" hp="1" minDamage="1" maxDamage="1" attackRange="1" produceTime="50" moveTime="10" attackTime="5" harvestTime="20" harvestAmount="1" isResource="false" isStockpile="false" canHarvest="true" canMove="true" canAttack="true"><produces type="Base"/><produces type="Barracks"/></rts.units.UnitType>
<rts.units.UnitType name="Light" cost="2" hp="4" minDamage="2" maxDamage="2" attackRange="1" produceTime="80" moveTime="8" attackTime="5" harvestTime="20" harvestAmount="1" isResource="false" isStockpile="false" canHarvest="false" canMove="true" canAttack="true"></rts.units.UnitType>
<rts.units.UnitType name="Heavy" cost="3" hp="8" minDamage="4" maxDamage="4" attackRange="1" produceTime="120" moveTime="10" attackTime="5" harvestTime="20" harvestAmount="1" isResource="false" isStockpile="false" canHarvest="false" canMove="true" canAttack="true"></rts.units.UnitType>
<rts.units.UnitType name="Ranged" cost="2" hp="1" minDamage="1" maxDamage="1" attackRange="3" produceTime="100" moveTime="10" attackTime="5" harvestTime="20" harvestAmount="1" isResource="false" isStockpile="false" canHarvest="false" canMove="true" canAttack="true"></rts.units.UnitType>
</rts.units.UnitTypeTable>
<entries>
<rts.TraceEntry time="0">
<rts.PhysicalGameState width="3" height="1">
<terrain>000</terrain>
<players>
<rts.Player ID="0" resources="0"/>
<rts.Player ID="1" resources="0"/>
</players>
<units>
<rts.units.Unit type="Worker" ID="1" player="0" x="0" y="0" resources="0" hitpoints="1"/>
<rts.units.Unit type="Worker" ID="2" player="1" x="2" y="0" resources="0" hitpoints="1"/>
</units>
</rts.PhysicalGameState>
<actions>
<action unitID="1"><UnitAction type="1" parameter="1"/></action>
</actions>
</rts.TraceEntry>
<rts.TraceEntry time="10">
<rts.PhysicalGameState width="3" height="1">
<terrain>000</terrain>
<players>
<rts.Player ID="0" resources="0"/>
<rts.Player ID="1" resources="0"/>
</players>
<units>
<rts.units.Unit type="Worker" ID="1" player="0" x="1" y="0" resources="0" hitpoints="1"/>
<rts.units.Unit type="Worker" ID="2" player="1" x="2" y="0" resources="0" hitpoints="1"/>
</units>
</rts.PhysicalGameState>
<actions>
<action unitID="1"><UnitAction type="5" x="2" y="0"/></action>
</actions>
</rts.TraceEntry>
<rts.TraceEntry time="15">
<rts.PhysicalGameState width="3" height="1">
<terrain>000</terrain>
<players>
<rts.Player ID="0" resources="0"/>
<rts.Player ID="1" resources="0"/>
</players>
<units>
<rts.units.Unit type="Worker" ID="1" player="0" x="1" y="0" resources="0" hitpoints="1"/>
</units>
</rts.PhysicalGameState>
<actions>
</actions>
</rts.TraceEntry>
</entries>
</rts.Trace>
