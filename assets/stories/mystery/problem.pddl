(define (problem harrow-lodge)
  (:domain mystery)
  (:objects
    julian ambrose edmund clara beatrice finch - person
    hall drawing_room dining_room library kitchen study - room
    brass_candlestick carving_knife - weapon
    silver_key iron_key - key
    unsent_letter - letter
    silver_cabinet study_door - lock)
  (:init
    (sleuth julian)
    (servant finch)
    (hates ambrose edmund)
    (at julian hall)
    (at beatrice hall)
    (at clara drawing_room)
    (at edmund drawing_room)
    (at ambrose library)
    (at finch kitchen)
    (has finch iron_key)
    (has-fire drawing_room)
    (lies brass_candlestick dining_room)
    (lies carving_knife dining_room)
    (lies silver_key kitchen)
    (lies unsent_letter study)
    (betrays unsent_letter ambrose)
    (locked silver_cabinet)
    (stands silver_cabinet dining_room)
    (keeps silver_cabinet carving_knife)
    (fits silver_key silver_cabinet)
    (locked study_door)
    (stands study_door library)
    (keeps study_door study)
    (fits iron_key study_door)
    (intends ambrose (dead edmund))
    (intends edmund (at edmund dining_room)))
  (:goal (unmasked ambrose)))
