; A door opens only for someone who carries its key.
(define (domain doors)
  (:requirements :strips :typing)
  (:types room key)
  (:predicates (in ?r - room) (passage ?from ?to - room) (door ?from ?to - room ?k - key)
               (lies ?k - key ?r - room) (carrying ?k - key))

  (:action walk
    :parameters (?from ?to - room)
    :precondition (and (in ?from) (passage ?from ?to))
    :effect (and (in ?to) (not (in ?from))))

  (:action pick-up
    :parameters (?k - key ?r - room)
    :precondition (and (in ?r) (lies ?k ?r))
    :effect (and (carrying ?k) (not (lies ?k ?r))))

  (:action unlock
    :parameters (?from ?to - room ?k - key)
    :precondition (and (in ?from) (door ?from ?to ?k) (carrying ?k))
    :effect (and (passage ?from ?to) (passage ?to ?from))))
