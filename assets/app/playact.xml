<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-playact">
    <comment>Playact file</comment>
    <sub-class-of type="text/plain"/>
    <icon name="playact"/>
    <glob pattern="*.game.json"/>
    <glob pattern="*.trace.jsonl"/>
    <glob pattern="*.library.json"/>
    <glob pattern="*.scene.json"/>
    <glob pattern="*.cast.json"/>
    <glob pattern="*.story.json"/>
    <glob pattern="*.drama.json"/>
  </mime-type>
</mime-info>
