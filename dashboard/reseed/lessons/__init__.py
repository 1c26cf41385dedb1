"""The classroom: lessons as data and prose, and the computations that they show.

A file is read by `lesson_file` into a `Lesson`. `demo` turns a lesson and a visitor's choices into maps
(`lesson_map`), numbers (`measures`) and finished sentences (`prose`).
"""
