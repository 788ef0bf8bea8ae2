; A robot carries parcels between rooms, one in each hand. Driving costs more than handling.
(define (domain gripper)
  (:requirements :strips :typing :equality :action-costs)
  (:types room parcel hand)
  (:predicates
    (robot-in ?r - room)
    (lies-in ?p - parcel ?r - room)
    (empty ?h - hand)
    (holds ?h - hand ?p - parcel))
  (:functions (total-cost) - number)

  (:action drive
    :parameters (?from ?to - room)
    :precondition (and (robot-in ?from) (not (= ?from ?to)))
    :effect (and (robot-in ?to) (not (robot-in ?from)) (increase (total-cost) 5)))

  (:action grasp
    :parameters (?h - hand ?p - parcel ?r - room)
    :precondition (and (robot-in ?r) (lies-in ?p ?r) (empty ?h))
    :effect (and (holds ?h ?p) (not (lies-in ?p ?r)) (not (empty ?h)) (increase (total-cost) 1)))

  (:action release
    :parameters (?h - hand ?p - parcel ?r - room)
    :precondition (and (robot-in ?r) (holds ?h ?p))
    :effect (and (lies-in ?p ?r) (empty ?h) (not (holds ?h ?p)) (increase (total-cost) 1))))
