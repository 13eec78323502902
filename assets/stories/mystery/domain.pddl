; A murder at an engagement party. The killer needs a weapon and a room without witnesses;
; the sleuth needs the body and a motive.
(define (domain mystery)
  (:requirements :adl :intentionality)
  (:types
    person room thing lock - object
    weapon key letter - thing)
  (:predicates
    (at ?who - person ?place - room)
    (has ?who - person ?what - thing)
    (lies ?what - thing ?place - room)
    (locked ?lock - lock)
    (stands ?lock - lock ?place - room)
    (keeps ?lock - lock ?kept - object)
    (fits ?key - key ?lock - lock)
    (has-fire ?place - room)
    (sleuth ?who - person)
    (servant ?who - person)
    (hates ?who ?other - person)
    (betrays ?letter - letter ?who - person)
    (wary ?who - person)
    (dead ?who - person)
    (killer ?who - person)
    (body-found)
    (motive-known ?who - person)
    (unmasked ?who - person))

  (:action walk
    :parameters (?who - person ?from ?to - room)
    :agents (?who)
    :precondition (and (at ?who ?from) (not (= ?from ?to)) (not (dead ?who))
                       (forall (?lock - lock) (imply (keeps ?lock ?to) (not (locked ?lock)))))
    :effect (and (not (at ?who ?from)) (at ?who ?to)))

  (:action take
    :parameters (?who - person ?place - room ?what - thing)
    :agents (?who)
    :precondition (and (at ?who ?place) (lies ?what ?place)
                       (or (sleuth ?who) (exists (?other - person) (hates ?who ?other)))
                       (forall (?lock - lock) (imply (keeps ?lock ?what) (not (locked ?lock)))))
    :effect (and (not (lies ?what ?place)) (has ?who ?what)))

  (:action borrow
    :parameters (?who ?servant - person ?place - room ?key - key)
    :agents (?who)
    :precondition (and (sleuth ?who) (servant ?servant) (at ?who ?place) (at ?servant ?place) (has ?servant ?key))
    :effect (and (not (has ?servant ?key)) (has ?who ?key)))

  (:action unlock
    :parameters (?who - person ?place - room ?key - key ?lock - lock)
    :agents (?who)
    :precondition (and (at ?who ?place) (stands ?lock ?place) (has ?who ?key) (fits ?key ?lock) (locked ?lock)
                       (not (servant ?who)))
    :effect (not (locked ?lock)))

  (:action warn
    :parameters (?who - person ?place - room ?victim - person)
    :agents (?who)
    :precondition (and (sleuth ?who) (at ?who ?place) (at ?victim ?place) (not (dead ?victim))
                       (exists (?other - person) (hates ?other ?victim)))
    :effect (wary ?victim))

  (:action murder
    :parameters (?who ?victim - person ?weapon - weapon ?place - room)
    :agents (?who)
    :precondition (and (hates ?who ?victim) (has ?who ?weapon) (at ?who ?place) (at ?victim ?place)
                       (not (wary ?victim)) (not (dead ?victim))
                       (forall (?witness - person)
                         (or (= ?witness ?who) (= ?witness ?victim) (not (at ?witness ?place)))))
    :effect (and (dead ?victim) (killer ?who)
                 (forall (?other - person) (when (sleuth ?other) (intends ?other (unmasked ?who))))))

  (:action examine
    :parameters (?who ?victim - person ?place - room)
    :agents (?who)
    :precondition (and (sleuth ?who) (at ?who ?place) (at ?victim ?place) (dead ?victim) (not (body-found)))
    :effect (and (body-found)
                 (forall (?other ?suspect - person)
                   (when (and (servant ?other) (killer ?suspect)) (intends ?other (unmasked ?suspect))))))

  (:action read
    :parameters (?who ?writer - person ?letter - letter)
    :agents (?who)
    :precondition (and (sleuth ?who) (has ?who ?letter) (betrays ?letter ?writer) (not (motive-known ?writer)))
    :effect (motive-known ?writer))

  (:action burn
    :parameters (?who - person ?place - room ?letter - letter)
    :agents (?who)
    :precondition (and (sleuth ?who) (has ?who ?letter) (at ?who ?place) (has-fire ?place))
    :effect (not (has ?who ?letter)))

  (:action accuse
    :parameters (?who ?suspect - person ?place - room)
    :agents (?who)
    :precondition (and (sleuth ?who) (at ?who ?place) (at ?suspect ?place)
                       (killer ?suspect) (body-found) (motive-known ?suspect))
    :effect (unmasked ?suspect))

  ; A repair, for when the letter is gone.
  (:action gossip
    :parameters (?servant ?who ?suspect - person ?place - room)
    :agents (?servant)
    :precondition (and (servant ?servant) (sleuth ?who) (at ?servant ?place) (at ?who ?place)
                       (killer ?suspect) (body-found))
    :effect (motive-known ?suspect))

  ; Failure modes.
  (:action lose-nerve
    :parameters (?who - person ?place - room ?what - thing)
    :precondition (and (sleuth ?who) (at ?who ?place) (lies ?what ?place))
    :effect (and))

  (:action be-laughed-at
    :parameters (?who - person ?place - room ?victim - person)
    :precondition (and (sleuth ?who) (at ?who ?place) (at ?victim ?place))
    :effect (and)))
