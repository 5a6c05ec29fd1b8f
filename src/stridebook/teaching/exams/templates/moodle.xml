<?xml version="1.0" encoding="UTF-8"?>
{% import "parts.html" as parts %}
{# A box is as wide as its longest answer, so each has the same long wrong one. #}
{% macro box(number, weight=1) -%}
{{ "{%d:NM:=%d~-999999}" % (weight, number) }}
{%- endmacro %}
{% macro boxes(question) -%}
{% if question.form is not sameas forms.STRIDES %}
{% set is_shape = question.form is sameas forms.SHAPE %}
{% set sizes = [] if question.answer == forms.RAISES else question.answer %}
{# The boxes are always the same, so that they do not give the length away. A spare one has no weight. #}
<p>Number of {{ "axes" if is_shape else "elements" }}: {{ "{1:MC:" }}{{ "=" if question.answer == forms.RAISES }}it raises an error{% for rank in range(1, longest + 1) %}~{{ "=" if rank == sizes | length }}{{ rank }}{% endfor %}}</p>
<p>{{ "Sizes" if is_shape else "Elements" }}, from the left: {% for at in range(longest) %}{{ box(sizes[at]) if at < sizes | length else box(0, weight=0) }} {% endfor %}</p>
<p><em>Type 0 in each box that you do not need.</em></p>
{% else %}
<p>In order: {% for number in question.answer %}{{ box(number) }} {% endfor %}</p>
{% endif %}
{%- endmacro %}
<quiz>
{% for pool in exam.pools() %}
{% set place = "%02d %s" % (loop.index, pool[0].kind.name) %}
<question type="category">
  <category><text>$course$/top/Exam {{ exam.code }}/{{ place }}</text></category>
</question>
{% for question in pool %}
{% set choices = dtypes if question.form is sameas forms.DTYPE else question.form.choices %}
{% set type = "multichoice" if choices else "numerical" if question.answer is number else "cloze" %}
{% set text %}
{{ parts.on_site(question) }}
{% if type == "cloze" %}{{ boxes(question) }}{% elif type == "numerical" %}<p><em>Type only the number, with no commas.</em></p>{% endif %}
{% endset %}
<question type="{{ type }}">
  <name><text>{{ place }} {{ loop.index }}</text></name>
  <questiontext format="html"><text>{{ text | forceescape }}</text></questiontext>
  <generalfeedback format="html"><text>{{ parts.feedback(question) | forceescape }}</text></generalfeedback>
  {% if type == "multichoice" %}
  <defaultgrade>1</defaultgrade>
  <single>true</single>
  <shuffleanswers>false</shuffleanswers>
  <answernumbering>none</answernumbering>
  {% for choice in choices %}
  <answer fraction="{{ 100 if choice == question.answer else 0 }}" format="html"><text>{{ choice }}</text></answer>
  {% endfor %}
  {% elif type == "numerical" %}
  <defaultgrade>1</defaultgrade>
  <answer fraction="100"><text>{{ question.answer }}</text><tolerance>0</tolerance></answer>
  {% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
