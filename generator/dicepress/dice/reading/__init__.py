"""Rolls that are read face by face: dice, cards, symbols and two pools."""
